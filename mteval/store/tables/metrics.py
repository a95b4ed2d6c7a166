"""Automatic metrics' scores."""
