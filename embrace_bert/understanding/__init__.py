"""From a prediction to commands. Nothing here imports torch."""
