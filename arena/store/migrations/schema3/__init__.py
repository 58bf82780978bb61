"""The migration to schema 3, a module for each part of the database. Once released, it never changes."""
