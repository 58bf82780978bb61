"""Schedules, workers, and the runs that the commands and the Python API start."""
