"""How much of its users' time the arena itself takes. docs/performance.md gives the method."""
