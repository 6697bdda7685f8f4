"""Stage 4: select the titles and locate the region of each."""
