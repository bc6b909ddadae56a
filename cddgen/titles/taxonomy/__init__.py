"""Taxonomies of occupations: O*NET, ESCO, ISCO and tables of the user's own."""
