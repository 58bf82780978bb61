"""`arena versions`: a bot's stored versions."""
