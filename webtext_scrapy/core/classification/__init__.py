"""Stages 5 and 6: classify the blocks, then the page."""
