"""Builds the scorer's model from a corpus: `python -m training CORPUS`."""
