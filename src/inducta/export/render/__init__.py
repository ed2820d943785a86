"""Blocks as plain text, Markdown, LaTeX and HTML."""
