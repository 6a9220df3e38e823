"""Tokens, word forms and the SMS normaliser."""
