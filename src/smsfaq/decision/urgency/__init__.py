"""Whether a message may be an emergency, judged apart from its answer."""
