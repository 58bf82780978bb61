"""Dice Girls' decks: how balanced one is, and how its cards and teams fared in stored matches."""
