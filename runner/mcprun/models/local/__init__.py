"""`model: local`: a small model on this machine's processor, served by llama.cpp for the length of a run."""
