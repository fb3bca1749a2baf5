"""A dentist's telephone line, which books and cancels. Each line of standard input is what the caller said.

    embrace-bert train examples/phone_line.yaml --values examples/phone_line_values.yaml -o clinic
    python examples/phone_line.py clinic

The model reads part of a name, spelling, corrections and "the second one", and asks back when it is not sure.
"""

import sys
from collections.abc import Generator
from typing import Any

from embrace_bert import load

NEEDS = {"book": ("patient", "day", "time"), "cancel": ("patient",)}
PROMPTS = {"patient": "What is the patient's name?", "day": "Which day suits you?", "time": "At what time?"}
CHECKS = {"book": "Shall I book {patient} in on {day} at {time}?", "cancel": "Shall I cancel the visit of {patient}?"}
GREETING = "How can I help you?"


def call(model_name: str) -> Generator[str, str, None]:
    """Yields what to say, and is sent what was heard."""
    model, intent = load(model_name), None
    form: dict[str, Any] = {}
    context: dict[str, Any] = {}
    heard = yield GREETING
    while True:
        answer = model.predict({"text": heard, "context": context})
        if "question" in answer:
            context = answer["context"]
            heard = yield answer["question"]["text"]
            continue
        said = {command["label"] for command in answer["commands"]}
        if intent and said == {"agree"} and form.keys() >= set(NEEDS[intent]):
            yield f"Done: {intent} {form}"  # here a real line writes to its diary
            return
        if said == {"disagree"} or answer["declined"] == "negated":
            intent, form = None, {}
        for command in answer["commands"]:
            intent = command["label"] if command["label"] in NEEDS else intent
            form |= {slot["name"]: slot["resolved"] for slot in command["slots"]}
        if intent is None:
            prompt, context = GREETING, {}
        elif lacking := [slot for slot in NEEDS[intent] if slot not in form]:
            prompt, context = PROMPTS[lacking[0]], {"label": intent, "asked": lacking[0]}
        else:  # any of the values may still be corrected
            prompt, context = CHECKS[intent].format(**form), {"label": intent, "asked": list(NEEDS[intent])}
        heard = yield prompt if answer["commands"] else f"Sorry. {prompt}"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    line = call(sys.argv[1])
    print(next(line), flush=True)
    for text in sys.stdin:
        print(reply := line.send(text.strip()), flush=True)
        if reply.startswith("Done"):
            break
