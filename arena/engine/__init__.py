"""What is played next, by whom, and where."""
