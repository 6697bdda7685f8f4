"""Train the rankers of dates, authors and pager links."""
