"""The method of Ha et al.: Iterative Mimicking on postings, then the nearest category name."""
