"""`arena check`: a short trial of a bot."""
