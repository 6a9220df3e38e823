"""Metrics, FIRE run files and the report."""
