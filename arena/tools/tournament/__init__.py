"""`arena tournament`, `resume` and `void`."""
