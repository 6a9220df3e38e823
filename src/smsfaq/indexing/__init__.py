"""From FAQ files to a stored index."""
