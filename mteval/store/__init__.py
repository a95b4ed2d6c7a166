"""Tables, the database connection, and migrations."""
