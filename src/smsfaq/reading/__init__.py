"""From a message to its questions, in standard words and as vectors."""
