"""The server: a blueprint for each audience, with templates and static files."""
