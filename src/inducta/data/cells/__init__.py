"""Cells as people type them: blanks, numbers, dates, and the spellings of words."""
