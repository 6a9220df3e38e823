"""Benchmarks. Each takes the folder of data sets as an argument."""
