"""The measures of a pair that the reranker does not use."""
