"""The learned parameters, their file format and their evaluation."""
