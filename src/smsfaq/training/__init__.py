"""Learning from labelled messages."""
