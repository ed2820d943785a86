"""Genetic algorithms, beside pymoo, PyGAD, DEAP and pygmo."""
