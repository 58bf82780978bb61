"""The schema, and the steps that bring an older database up to it. Old shapes end here."""
