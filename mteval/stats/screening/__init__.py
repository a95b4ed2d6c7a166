"""Evidence that a person is not judging with care."""
