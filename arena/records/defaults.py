"""Defaults that the commands and the library share. It imports nothing, so that `--help` is quick."""

DB = "results/arena.db"
ROUNDS = 100
MAX_COMPARE_ROUNDS = 20_000
MOVE_TIME = 1.0
REVIEWED_MATCHES = 100
LONGEST_NOTE = 2000  # Characters. The rest is cut off.
