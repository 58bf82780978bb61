"""Protocol messages and line framing, with no I/O."""
