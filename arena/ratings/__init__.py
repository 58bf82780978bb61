"""Ratings and statistics, free of I/O. docs/statistics.md gives the methods."""
