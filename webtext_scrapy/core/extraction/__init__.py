"""Stage 7: assign the content blocks to articles."""
