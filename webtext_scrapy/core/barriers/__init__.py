"""Detect what a site sends in place of content: walls, error messages and paywall prompts."""
