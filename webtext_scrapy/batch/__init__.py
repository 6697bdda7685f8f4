"""Read saved pages and archives, and extract them in bulk. This package prints nothing."""
