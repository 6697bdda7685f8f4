"""Detect repeated records: list entries, thread posts and comments."""
