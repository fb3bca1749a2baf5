"""From a model's readings to commands, in five steps: parts, readings, candidates, checks and the decision.

`interpreter.py` joins them. Nothing here imports torch, or calls the model.
"""
