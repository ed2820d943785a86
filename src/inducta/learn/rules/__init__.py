"""Ordered lists of if-then rules."""
