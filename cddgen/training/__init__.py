"""What every model shares: the scanned loop, checkpoints and saved models."""
