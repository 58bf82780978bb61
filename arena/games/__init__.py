"""The built-in games, the registry of installed ones, and the check that any game can take."""
