"""The replay viewer, and the scripts and styles that all pages share."""
