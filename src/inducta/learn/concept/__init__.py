"""Candidate elimination (Mitchell, 1982)."""
