"""A language's `wrappings.toml`, ready to draw from."""

import re
from collections.abc import Mapping
from functools import cache
from random import Random

from embrace_core.languages import Language

NAME = re.compile(r"\{(\w+)\}")

Group = tuple[str, ...]


@cache
def alternatives(choice: str) -> list[str]:
    return [" ".join(each.split()) for each in choice.split("|")]


def _groups(lines: str) -> list[Group]:
    return [tuple(each.strip() for each in line.split(",")) for line in lines.splitlines() if line.strip()]


class Phrases:
    def __init__(self, language: Language) -> None:
        self.words = words = language.wrapping_words
        self.verbs, self.things = _groups(words.get("verbs", "")), _groups(words.get("things", ""))
        self.known_verbs = {verb for group in self.verbs for verb in group}
        self.verb_heads = {verb.partition(" ")[0] for verb in self.known_verbs}
        self.lists = {name: alternatives(choice) for name, choice in words.get("lists", {}).items()}
        if self.things:
            self.lists["thing"] = [thing for group in self.things for thing in group]
        self._irregular = {
            name: dict(pair.split("=") for pair in form.get("irregular", "").split())
            for name, form in words.get("forms", {}).items()
        }

    def filled(self, text: str, rng: Random, given: Mapping[str, str] | None = None) -> str:
        """With a draw for each list that it names. `given` has further names, and any others stay as they are."""

        def drawn(match: re.Match[str]) -> str:
            if given and match[1] in given:
                return given[match[1]]
            return self.filled(rng.choice(self.lists[match[1]]), rng, given) if match[1] in self.lists else match[0]

        return NAME.sub(drawn, text)

    def draw(self, name: str, rng: Random) -> str:
        return self.filled(rng.choice(self.lists[name]), rng)

    def forms_of(self, verb: str) -> dict[str, str]:
        found = {}
        for name, form in self.words.get("forms", {}).items():
            regular = (
                re.sub(pattern, new, verb, count=1) for pattern, new in form["rules"] if re.search(pattern, verb)
            )
            found[name] = self._irregular[name].get(verb) or next(regular, verb)
        return found


phrases_of = cache(Phrases)
