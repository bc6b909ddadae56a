"""The floor: a coin flip for each item, given the labels."""
