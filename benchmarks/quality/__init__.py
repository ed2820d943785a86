"""How good the default models are for their size."""
