"""What an utterance means after the one before it, and what to ask back. `turns.py` says in which order."""
