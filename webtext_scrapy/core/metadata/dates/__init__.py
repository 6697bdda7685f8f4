"""Parse dates, and select the dates of publication and modification."""
