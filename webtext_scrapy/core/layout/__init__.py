"""Stage 3: measure blocks, subtree density and typography."""
