"""Parse names, and select the authors of an article."""
