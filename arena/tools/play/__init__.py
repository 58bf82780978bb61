"""`arena play`: a person against bots."""
