"""Stage 8: the structure of a body, as typed segments that every output format shares."""
