"""A command's score is the product of a few probabilities. Each is a logistic function of its own evidence."""

from collections.abc import Mapping, Sequence

# The factors, by the names that `why` gives them. Their evidence:
CONFIDENCE = "confidence"  # the log odds of the intent, by each of the two classifiers
SCOPE = "scope"  # the scope head's logit, the cosine to the nearest prototype, and the share of the user's names
UNEXPLAINED = "unexplained"  # the log odds that some word is unexplained, and that share again
VALUE = "value"  # the log odds that every listed slot has the right entry, that share, and 1 if it was heard unsurely
LEFT_OUT = (
    "left_out"  # the tagger's log odds that a word outside the slots belongs to one, and the doubt in the entries
)

# For each factor, a bias and then a weight for each piece of its evidence.
Weights = Mapping[str, Sequence[float]]

# Chosen on the `dev` rows of eight assistants together. Training moves them, by each model's own held-out rows.
USUAL: Weights = {
    CONFIDENCE: (1.05, 0.35, 1.2),
    SCOPE: (-8.25, 0.3, 14.7, 8.0),
    UNEXPLAINED: (1.4, -0.9, 4.0),
    VALUE: (0.3, 1.0, 2.0, 1.2),
    LEFT_OUT: (2.3, -0.55, -11.0),
}


def of_version_1(scope_offset: float) -> Weights:
    """What version 1 of commands.json meant by its one number."""
    return {**USUAL, CONFIDENCE: (0.0, 1.0, 0.0), SCOPE: (scope_offset, 0.5, 12.0, 8.0)}
