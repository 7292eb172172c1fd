"""Telling people of a run: the text, the files, and their delivery."""
