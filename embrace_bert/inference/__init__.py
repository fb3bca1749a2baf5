"""The predictor and its back ends. An export needs no torch."""
