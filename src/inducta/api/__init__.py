"""The functions and models that users get: thin fronts over reading, learning and exporting."""
