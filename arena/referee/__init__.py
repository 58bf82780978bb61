"""One match as requests out and choices in, with no I/O and no clock."""
