"""`webtext explain`: a report that shows why a page gave its result."""
