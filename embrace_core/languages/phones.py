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


# For `str.translate`: from each phone to the first of its class.
CLASS_OF = {ord(CODE[phone]): CODE[phones.split()[0]] for phones in PHONE_CLASSES for phone in phones.split()}

# Each phone as its features, so that edit distance counts those in which two phones differ. A vowel is V, its quality
# and its variety; a consonant is its manner, its place and its voicing. Sounds that are easily lost have fewer.
_FEATURES = {
    ord(CODE[entry.partition("=")[0]]): entry.partition("=")[2]
    for entry in (
        "IY=Vi1 IH=Vi2 EY=Ve1 EH=Ve2 AE=Va1 AY=Va3 AA=Va4 AO=Vo4 AH=Va ER=Var AW=Va5 OW=Vo2 OY=Vo3 UW=Vu1 UH=Vu2 "
        "P=Sp6 B=Sp7 T=St6 D=St7 K=Sk6 G=Sk7 F=Hp6 V=Hp7 TH=Ht6 DH=Ht7 HH=Hh S=Zs6 Z=Zs7 SH=Zc6 ZH=Zc7 CH=Zc8 JH=Zc9 "
        "M=Nnp N=Nnt NG=Nnk L=Ll R=Lr W=u1 Y=i1"
    ).split()
}


def features(phones: str) -> str:
    return phones.translate(_FEATURES)


def without_final_stop(phones: str) -> str:
    """A T or a D after another consonant is often not heard: "iced" becomes "ice"."""
    is_weak = len(phones) > 2 and phones[-1] in (CODE["T"], CODE["D"]) and phones[-2] not in VOWELS
    return phones[:-1] if is_weak else phones
