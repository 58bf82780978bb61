"""From what the user named to bots that are ready to play."""
