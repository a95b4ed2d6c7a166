"""Test suites: their files, their tree of phenomena, and the samples that answer their questions."""
