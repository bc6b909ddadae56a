"""Tables to typed columns and back."""
