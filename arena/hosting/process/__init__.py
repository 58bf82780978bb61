"""A running bot: its pipes, its clock, and why it failed."""
