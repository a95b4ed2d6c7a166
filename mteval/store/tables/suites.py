"""What a test suite's campaign keeps besides its segments."""
