"""A folder for each thing that a user does, with its logic, its SQL and its output."""
