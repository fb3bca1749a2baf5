"""How English words sound and how likely they are, from the dictionary and language model of pocketsphinx."""

import math
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from perturbation_aug.languages.phones import encode

_SPELLINGS = dict(
    rule.split("=")
    for rule in (
        "tion=SH AH N,sch=SH,tch=CH,igh=AY,ch=CH,sh=SH,th=TH,ph=F,ng=NG,ck=K,qu=K W,ee=IY,ea=IY,ie=IY,oo=UW,ou=AW,"
        "ow=OW,oa=OW,ai=EY,ay=EY,ei=AY,au=AO,oi=OY,oy=OY,eu=UW,er=ER,ir=ER,ur=ER,ar=AA R,or=AO R,ce=S EH,ci=S IH,"
        "a=AE,b=B,c=K,d=D,e=EH,f=F,g=G,h=HH,i=IH,j=JH,k=K,l=L,m=M,n=N,o=OW,p=P,q=K,r=R,s=S,t=T,u=AH,v=V,w=W,"
        "x=K S,y=IY,z=Z"
    ).split(",")
)
_SPELLING = re.compile("|".join(_SPELLINGS))
_FOREIGN = dict(
    rule.split("=")
    for rule in (
        "sh=SH,ch=K,th=T,ph=F,kh=K,bh=V,mh=V,dh=D,gh=G,zh=JH,ck=K,qu=K,ai=AY,ay=EY,ei=EY,au=AW,ou=UW,"
        "ia=IY AH,iya=IY AH,"
        "a=AA,b=B,c=K,d=D,e=EH,f=F,g=G,h=HH,i=IY,j=Y,k=K,l=L,m=M,n=N,o=OW,p=P,q=K,r=R,s=S,t=T,u=UW,v=V,w=V,x=SH,y=Y,z=Z"
    ).split(",")
)
_FOREIGN_SPELLING = re.compile("|".join(_FOREIGN))
_LOG_BASE = math.log(1.0001)  # pocketsphinx gives logarithms to this base
_FLOOR = -20.0


def _model_file(name: str) -> Path:
    from pocketsphinx import get_model_path

    return Path(get_model_path("en-us")) / name


@cache
def _dictionary() -> dict[str, str]:
    """A word's further pronunciations stand under "word(2)" and so on."""
    return dict(line.split(" ", 1) for line in _model_file("cmudict-en-us.dict").read_text("utf-8").splitlines())


@cache
def _language_model() -> Any:
    from pocketsphinx import NGramModel, set_loglevel

    set_loglevel("FATAL")
    return NGramModel.readfile(str(_model_file("en-us.lm.bin")))


def log_probability(word: str, previous: str | None = None) -> float:
    """The natural logarithm of the probability of `word`, alone or after `previous`."""
    return max(_language_model().prob([word, previous] if previous else [word]) * _LOG_BASE, _FLOOR)


@cache
def common_words(count: int) -> tuple[str, ...]:
    """The words that a recogniser is likely to write, the most frequent first."""
    words = (word for word in _dictionary() if word[0].isalpha() and word.replace("'", "").isalpha())
    return tuple(sorted(words, key=log_probability, reverse=True)[:count])


@lru_cache(maxsize=50_000)
def pronunciations(word: str) -> tuple[str, ...]:
    """All that the dictionary has, or else guesses. Other scripts give none."""
    plain = unicodedata.normalize("NFKD", word.replace("ß", "ss")).encode("ascii", "ignore").decode()
    known = _dictionary()
    if plain in known:
        found = [known[key] for key in (plain, f"{plain}(2)", f"{plain}(3)", f"{plain}(4)") if key in known]
    else:
        found = _guesses(plain)
    return tuple(dict.fromkeys(filter(None, map(encode, found))))


def pronounce_ending(letters: str) -> str:
    """Give the phones of letters that go on from the start of a word."""
    return encode(_by_spelling(letters))


def _guesses(word: str) -> list[str]:
    """A word that the dictionary lacks is most often a name, which may be foreign, a compound or initials."""
    known = _dictionary()
    spelt_out = " ".join(known.get(letter, "") for letter in word)
    if not re.search("[aeiouy]", word):
        return [spelt_out]
    foreign = " ".join(_FOREIGN[letters] for letters in _FOREIGN_SPELLING.findall(re.sub(r"(.)\1", r"\1", word)))
    halves = ((word[:at], word[at:]) for at in range(4, len(word) - 3))
    compound = next((f"{known[left]} {known[right]}" for left, right in halves if left in known and right in known), "")
    return [compound, _by_spelling(word), foreign, spelt_out if len(word) <= 3 else ""]


def _by_spelling(word: str) -> str:
    word = re.sub(r"([^aeiou])\1", r"\1", re.sub(r"(?<=[aeiou][^aeiou])e$", "", word))
    return " ".join(_SPELLINGS[letters] for letters in _SPELLING.findall(word))
