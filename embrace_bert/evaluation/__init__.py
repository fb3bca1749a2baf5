"""Metrics, robustness under noise, and the report."""
