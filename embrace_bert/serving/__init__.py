"""Prediction, and ONNX export and run time."""
