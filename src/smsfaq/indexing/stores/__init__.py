"""Where an index and its tables are kept: a folder or a cluster."""
