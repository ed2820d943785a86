"""Prolog terms and clauses, and their written form. Nothing recurses on a term's depth."""
