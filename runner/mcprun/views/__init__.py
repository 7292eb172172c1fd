"""Stored runs as plain data, for JSON, templates, the terminal and reports."""
