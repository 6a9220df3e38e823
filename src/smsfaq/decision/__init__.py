"""From scores to an answer, a menu or a rejection."""
