"""The measures that only the papers use."""
