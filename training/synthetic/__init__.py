"""Generate pages with exact labels, of the kinds that the corpus has few of."""
