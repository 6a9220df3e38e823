"""Builds the reranker models that ship with smsfaq."""
