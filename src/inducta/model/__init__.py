"""What is learned, as immutable values that predict on encoded data."""
