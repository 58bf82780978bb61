"""A bot on disk: finding it, its manifest and its snapshot. Nothing here starts a process."""
