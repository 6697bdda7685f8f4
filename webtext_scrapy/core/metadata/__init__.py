"""What is known of a body besides its words: date, authors, language, files, later pages."""
