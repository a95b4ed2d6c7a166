"""Campaigns on a yes/no test suite."""
