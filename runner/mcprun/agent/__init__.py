"""The agent loop: one case, from its prompt to its answer."""
