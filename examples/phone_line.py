"""A dentist's telephone line, which books and cancels. Each line of standard input is what the caller said.

    embrace-bert train examples/phone_line.yaml --values examples/phone_line_values.yaml -o clinic
    python examples/phone_line.py clinic

The model reads part of a name, spelling, corrections and "the second one", and asks back when it is not sure.
"""

import sys
from collections.abc import Generator
from datetime import date
from typing import Any

from embrace_bert import UserError, load

NEEDS = {"book": ("patient", "day", "time"), "cancel": ("patient", "day")}
PROMPTS = {"patient": "What is the patient's name?", "day": "On which day?", "time": "At what time, from 8 to 6?"}
CHECKS = {
    "book": "Shall I book {patient} in on {day} at {time}?",
    "cancel": "Shall I cancel the visit of {patient} on {day}?",
}
ENDINGS = {"reception": "I will put you through to reception.", "goodbye": "Nothing was changed. Goodbye."}
GREETING = "How can I help you?"


def call(model_name: str) -> Generator[str, str, str]:
    """Yields what to say, and is sent what was heard. Returns its last words."""
    model, intent, was_read_back = load(model_name), None, False
    form: dict[str, Any] = {}
    context: dict[str, Any] = {}
    prompt = GREETING
    while True:
        answer = model.predict({"text": (yield prompt), "context": context})
        if "question" in answer and answer["context"].get("label") in NEEDS:
            question, context, was_read_back = answer["question"], answer["context"], False
            prompt = PROMPTS[question["slot"]] if question.keys() == {"slot", "text"} else question["text"]
            continue
        said = {command["label"] for command in answer["commands"]}
        if intent and was_read_back and said == {"agree"}:
            return f"Done: {intent} {form}"  # here a real line writes to its diary
        if len(said) == 1 and said <= ENDINGS.keys():
            return ENDINGS[said.pop()]
        is_refused = was_read_back and said == {"disagree"}
        for command in answer["commands"]:
            values = {slot["name"]: slot["resolved"] for slot in command["slots"]}
            if command["label"] in NEEDS:
                form = (form if command["label"] == intent else {}) | values
                intent = command["label"]
            else:  # as in "not Monday"
                form = {slot: value for slot, value in form.items() if slot not in values}
        prompt, was_read_back = "" if said else "Sorry. ", False
        if "day" in form and form["day"] < date.today().isoformat():
            prompt = f"{form.pop('day')} is past. "
        if intent is None:
            prompt, context = prompt + GREETING, {}
        elif lacking := [slot for slot in NEEDS[intent] if slot not in form]:
            prompt, context = prompt + PROMPTS[lacking[0]], {"label": intent, "asked": lacking[0]}
        else:  # any of the values may still be corrected
            context, was_read_back = {"label": intent, "asked": list(NEEDS[intent])}, not is_refused
            prompt += "What should it be instead?" if is_refused else CHECKS[intent].format(**form)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    line = call(sys.argv[1])
    try:
        print(next(line), flush=True)
        for text in sys.stdin:
            print(line.send(text.strip()), flush=True)
    except StopIteration as end:
        print(end.value)
    except UserError as error:
        sys.exit(str(error))
