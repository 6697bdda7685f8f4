"""Train the barrier model: `python -m training.barriers CORPUS PACKAGES`."""
