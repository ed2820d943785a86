"""Models and results, as text and files."""
