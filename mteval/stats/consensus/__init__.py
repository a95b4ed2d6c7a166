"""One label for each item from several people's, a method to a file."""
