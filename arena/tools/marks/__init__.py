"""`arena marks`: a row for each submission."""
