"""A pretrained encoder as a teacher: it is tuned on the taxonomy, and a table mimics it."""
