"""PSSAT: masking, infilling with BART, and the consistency filter."""
