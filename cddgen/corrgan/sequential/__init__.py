"""The default: draws a set one item at a time, each given all that is known so far."""
