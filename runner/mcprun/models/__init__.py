"""Language models: the `Model` protocol, the wire formats behind it, and the built-in local model."""
