"""`arena tune`: the search for a bot's best values."""
