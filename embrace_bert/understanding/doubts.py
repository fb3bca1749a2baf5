"""Why a score is under the threshold, in words: by its weakest factor."""

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Declined, Objection, quote
from embrace_bert.understanding.scoring import Score
from embrace_bert.understanding.weights import LEFT_OUT, SCOPE, UNEXPLAINED, VALUE

_ROLES: dict[str, tuple[Declined, str]] = {
    "time": ("unsure", "seems to say when or for how long, which {intent} cannot hold"),
    "condition": ("unsure", "seems to set a condition, which no command can hold"),
    "report": ("out_of_scope", "seems to speak of the action, and not to ask for it"),
    "question": ("out_of_scope", "seems to ask about the action, and not for it"),
    "prohibition": ("negated", "seems to say not to do it"),
    "withdrawal": ("negated", "seems to take the request back"),
    "exception": ("negated", "seems to make an exception, which no command can hold"),
    "amount": ("unsure", "seems to make the amount relative, which {intent} cannot hold"),
    "action": ("out_of_scope", "seems to be an action that the model does not know"),
    "thing": ("out_of_scope", "seems to be about something that the model does not know"),
    "other_request": ("unsure", "seems to be another request, which the model does not know"),
    "correction": ("unsure", "seems to correct something, and it is not clear what"),
}


def low_score(request: Candidates, score: Score, threshold: float) -> Objection:
    text, intent, weakest = request.text, request.reading.label or "a command", score.weakest
    if weakest == UNEXPLAINED and (doubt := request.doubt):
        declined, message = _ROLES[doubt.role]
        return Objection(declined, doubt.place, f"{quote(text, doubt.place)} {message.format(intent=intent)}.")
    if weakest == VALUE:
        slot = min(request.names, key=lambda each: each.score)
        name = slot.entry.names[0] if slot.entry else slot.value
        return Objection("unresolved", slot.place, f"{quote(text, slot.place)} may be {name}, but that is not sure.")
    if weakest == LEFT_OUT and (word := request.left_out):
        message = f'{quote(text, word.place)} seems to belong to a value of "{word.name}", and fits none.'
        return Objection("unresolved", word.place, message)
    words = quote(request.part.utterance, request.part.place)
    if weakest == SCOPE:
        message = f"{words} is not enough like any request that the model knows."
        return Objection("out_of_scope", request.everything, message)
    guess = f"may be {request.reading.label}" if request.reading.label else "may be a request"
    message = f"{words} {guess}, but its score of {score.probability:.2f} is under the threshold of {threshold:g}."
    return Objection("unsure", request.everything, message)
