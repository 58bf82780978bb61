"""What crosses folders: tables, matches, entrants, limits, seeds and a run's settings."""
