"""Reading and checking what is stored: `arena ratings`, `matches`, `export`, `logs` and `verify`."""
