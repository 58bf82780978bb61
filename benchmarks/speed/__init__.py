"""How much of its users' time the arena itself takes. README.md gives the method."""
