"""What the demo says to its model. None of these sentences or contacts is in the sample."""

CONTACTS = ["Siobhan Kelly", "Karen Lewis", "Karen Patel", "Geoffrey Hughes"]

# Each title has its conversations, and each of those its turns.
TOUR = {
    "Misheard names": [
        ["Call Shivon."],
        ["Get Jeffrey Hews on the phone."],
    ],
    "Two requests in one sentence": [
        ["Add milk to my shopping list and wake me up at quarter to eight."],
    ],
    "Sentences that must do nothing": [
        ["Don't call Siobhan."],
        ["Call Geoffrey if the train is late."],
        ["How do magnets work?"],
    ],
    "A question, and its answer": [
        ["Call Karen.", "The second one."],
    ],
}
