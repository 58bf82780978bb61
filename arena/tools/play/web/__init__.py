"""Play in a browser: what `arena play --web` and a league both serve."""
