"""Step 3: what the words of each slot stand for, by the catalogue. `candidates.py` joins the rest."""
