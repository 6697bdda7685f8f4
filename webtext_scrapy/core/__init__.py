"""The extractor, one package for each stage. `extractor.py` calls the stages in order."""
