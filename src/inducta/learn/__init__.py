"""The learning methods, one sub-package each."""
