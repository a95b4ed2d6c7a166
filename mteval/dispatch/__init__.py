"""Handing out work: batches, leases and submitting."""
