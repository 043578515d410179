"""Training the blend."""
