"""One file for each experiment: its differences from the presets, and its sweep."""
