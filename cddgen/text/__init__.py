"""What words, titles, profiles and advice share in reading text."""
