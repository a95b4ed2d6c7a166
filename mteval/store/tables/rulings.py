"""Adjudicators' rulings."""
