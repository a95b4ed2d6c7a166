"""Assembles the figures once, and renders them."""
