"""How far the expert can be trusted as a judge. README.md has the figures."""
