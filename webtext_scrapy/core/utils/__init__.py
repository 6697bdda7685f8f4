"""Helpers for arrays, text, n-grams and URLs, shared by all stages."""
