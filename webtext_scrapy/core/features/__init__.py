"""The input features of the classifiers. Training and extraction share this code."""
