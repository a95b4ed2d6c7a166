"""Which system people prefer, and at what."""
