"""The message log, kept beside the index: in SQLite for a folder, else in the cluster."""
