"""Handing disputes to adjudicators, and storing their rulings."""
