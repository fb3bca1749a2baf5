"""What a word does in an utterance. A word in a slot belongs to the request."""

REQUEST, HARMLESS = "request", "harmless"
# In "for ten, no, fifteen minutes", the roles of "ten" and of "no".
TAKEN_BACK, CORRECTION = "taken_back", "correction"
EXPLAINED = (REQUEST, HARMLESS, TAKEN_BACK, CORRECTION)

AMOUNT, ACTION, THING, OTHER_REQUEST = "amount", "action", "thing", "other_request"
# Words that change what is asked in a way that no command can hold.
UNEXPLAINED = (
    *("time", "condition", "report", "question", "prohibition", "withdrawal", "exception"),
    *(AMOUNT, ACTION, THING, OTHER_REQUEST),
)
