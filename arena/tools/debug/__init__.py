"""`arena debug` and `replay`: one seat of a stored match, up close."""
