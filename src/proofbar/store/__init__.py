"""Tables, queries and migrations. Every statement runs on both SQLite and PostgreSQL."""
