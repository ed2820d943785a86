"""Perceptrons and networks. A perceptron is a network with no hidden layer."""
