"""Models as versioned JSON. docs/model-files.md describes the format.

Kernels do not check bounds, so nothing is loaded until every index in it has been checked.
"""
