"""The results database: schema, migrations and queries. The only user of sqlite-utils."""
