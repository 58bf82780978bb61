"""The engine under every run: what is played next, when to stop, and storing the results."""
