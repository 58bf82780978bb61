"""A league's settings, members and submissions in the database."""
