"""The perceptron rule, and backpropagation."""
