"""The sounds that all languages share. A pronunciation has one character for each, so string algorithms work on it."""

PHONE_CLASSES = (
    "IY IH EY EH AE", "AA AO AH ER", "OW UW UH", "AY AW OY",
    "P T K", "B D G", "F TH HH", "V DH", "S SH CH", "Z ZH JH", "M N NG", "L R W Y",
)  # fmt: skip
PHONES = " ".join(PHONE_CLASSES).split()
CODE = {phone: chr(ord("A") + number) for number, phone in enumerate(PHONES)}
VOWELS = frozenset(CODE[phone] for phone in PHONES if phone[0] in "AEIOU")

# Each phone is spelt as (vowel or not, class, itself), so that plain edit distance counts near sounds as nearer.
_GRADED = {
    ord(CODE[phone]): f"{int(CODE[phone] in VOWELS)}{chr(0x100 + number)}{CODE[phone]}"
    for number, phones in enumerate(PHONE_CLASSES)
    for phone in phones.split()
}


def graded(phones: str) -> str:
    return phones.translate(_GRADED)


def encode(phones: str) -> str:
    """From names with spaces between them, such as "K AE T"."""
    return "".join(CODE[phone] for phone in phones.split())
