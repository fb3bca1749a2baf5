"""One small engine for every language. `rules.py` says how its rules are written."""
