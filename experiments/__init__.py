"""Entry points that reproduce the papers and measure the product."""
