"""Ratings and statistics, free of I/O. benchmarks/coverage/README.md gives the methods."""
