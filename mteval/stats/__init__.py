"""Statistics: arrays in, numbers out. No Flask and no database."""
