"""Baskets, from any of the ways in which people keep them."""
