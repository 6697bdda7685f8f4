"""Process pools. This package imports only the standard library."""
