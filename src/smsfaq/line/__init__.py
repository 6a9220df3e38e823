"""A conversation with a sender, whatever carries it. Nothing here knows HTTP."""
