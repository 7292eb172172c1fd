"""Language models: the client, its wire formats, and the built-in local model."""
