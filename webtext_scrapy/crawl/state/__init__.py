"""Incremental crawls: WEBTEXT_STATE."""
