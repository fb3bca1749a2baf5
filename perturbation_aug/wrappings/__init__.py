"""Noise's twin: words that make a row something else, or leave it what it is, each recorded with its role."""
