"""The utterance and its edits, where released code imports them. They live in `embrace_core.utterance`."""

from embrace_core.utterance import Delete, Edit, Insert, Punctuate, Replace, Slot, Utterance, Word

__all__ = ["Delete", "Edit", "Insert", "Punctuate", "Replace", "Slot", "Utterance", "Word"]
