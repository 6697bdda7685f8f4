"""Stage 1: decode the HTML and strip its noise."""
