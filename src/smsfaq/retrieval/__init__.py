"""From a normalised message to candidate entries."""
