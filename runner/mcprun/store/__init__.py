"""SQLite: the schema and its migrations, one batching writer, and the queries."""
