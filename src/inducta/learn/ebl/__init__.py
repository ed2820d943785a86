"""Explanation-based learning (Mitchell, Keller and Kedar-Cabelli, 1986)."""
