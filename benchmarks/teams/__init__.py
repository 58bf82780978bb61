"""Three-set's team search, on decks with a planted combination."""
