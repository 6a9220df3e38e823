"""The feature library: a representation crossed with a measure, for one message and many texts."""
