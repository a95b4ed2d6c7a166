"""Automatic metrics, and whether they tell the same story as people."""
