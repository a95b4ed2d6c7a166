"""Question types, scoring rules, and the built-in protocols as data."""
