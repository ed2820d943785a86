"""What the report on each kind of result holds."""
