"""Genetic algorithms and evolution strategies. Each operator works on a whole population."""
