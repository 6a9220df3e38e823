"""Small records beside an index: in SQLite for a folder, else in the cluster."""
