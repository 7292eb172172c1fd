"""`model: local`: a small model on this machine's processor, served by llama.cpp for the length of a run."""

SLOTS = 4
CONTEXT = 8192  # tokens for each slot
