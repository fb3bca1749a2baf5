"""A language's `wrappings.toml`: the words that make a user's row into something else, or leave it what it is.

A choice is a string of alternatives between bars. In an alternative, `{name}` stands for a choice from `lists`.
"""

from typing import NotRequired, TypedDict


class Frames(TypedDict):
    """Texts to put round a row. All their own words get the `role`, which is one of `embrace_core.roles` or "mention".

    Beside lists, a text may name these, and is used only for a row that has them:

    - `{request}`: the row, if it asks or orders. `{statement}`: the row, if it opens with one of `subjects`.
    - `{core}`: the row from its verb on. `{tail}`: what follows the verb. `{rest}`: that, without the verb's particle.
    - `{verb}`, `{particle}`, and the name of any of the verb's `forms`.
    - `{wanted}`: what follows one of `wishes`.
    - `{copula}`, `{topic}` and `{predicate}`: the first word, the middle and the last word of "is the lamp on".
    - `{value}`: one of the user's values. `{thing}`: one of `things`. `{other}`: a request that the data lacks.
    - `{aside}`: a statement from the language's background talk.

    An intent gets none of the texts if it has a slot of one of the `types`, or if the pattern `shown_by` is found in
    one of its rows or in a row with the same verb. With `anywhere`, any row counts. `weight` is among a role's frames.
    """

    role: str
    texts: list[str]
    shown_by: NotRequired[str]
    types: NotRequired[list[str]]
    anywhere: NotRequired[bool]
    weight: NotRequired[int]


class VerbForm(TypedDict):
    """Made from the imperative: by `irregular`, which has "verb=form" pairs, or else by the first pattern that fits."""

    rules: list[list[str]]
    irregular: NotRequired[str]


class Amounts(TypedDict):
    """One of `absolute` stands before an amount that is meant as it is, and one of `units` may follow it.

    The first of them is that of "set it to". The choices make the amount relative: in place of that word, after the
    unit, and as the verb. In those of `around`, the amount takes the place of "_", and the thing follows.
    """

    absolute: list[str]
    units: list[str]
    before: str
    after: str
    verbs: str
    around: NotRequired[str]
    shown_by: str


class WrappingWords(TypedDict, total=False):
    # What may stand just before the verb of a request, after what no verb is one, and what may belong to that verb.
    leads: list[str]
    enquiries: list[str]
    particles: list[str]
    particle_last: bool  # whether it always ends the sentence, as is taken for granted
    # What opens a request for a thing, and what opens a statement.
    wishes: list[str]
    subjects: list[str]
    copulas: list[str]  # what opens a question about a state
    # Each line has some that may mean the same, between commas. Verbs are imperatives, with their particle.
    verbs: str
    things: str
    belonging: str  # a {thing} that belongs to a {name}
    places: dict[str, str]  # for the words that open it, such as "in the", a choice of where a thing may be
    forms: dict[str, VerbForm]
    amounts: Amounts
    # The code draws from "correction", "filler" and "qualifier", where a language has them.
    lists: dict[str, str]
    frames: list[Frames]
