"""Find the next page of an article or of a listing."""
