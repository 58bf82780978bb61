"""Finding bots, taking snapshots of them, and running them under clocks and limits."""
