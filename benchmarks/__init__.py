"""Resumable benchmarks. Run each from the project's root, as in `python -m benchmarks.robustness`."""

from embrace_bert.quiet import only_our_messages

only_our_messages()
