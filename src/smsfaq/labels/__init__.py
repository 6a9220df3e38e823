"""The one store of labels, and how they reach a model."""
