"""How English words sound and how likely they are, from the dictionary and language model of pocketsphinx."""

import math
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from perturbation_aug.languages.en.speaking import say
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
_LOG_BASE = math.log(1.0001)  # pocketsphinx gives logarithms to this base
_FLOOR = -20.0


def _model_file(name: str) -> Path:
    from pocketsphinx import get_model_path

    return Path(get_model_path("en-us")) / name


@cache
def _dictionary() -> dict[str, str]:
    lines = _model_file("cmudict-en-us.dict").read_text(encoding="utf-8").splitlines()
    return dict(line.split(" ", 1) for line in lines if "(" not in line)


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
def pronounce(written: str) -> str:
    """Give the phones of a word or phrase: from the dictionary, else guessed. Other scripts give none."""
    if " " in written:  # so that each word is looked up once
        return "".join(map(pronounce, written.split()))
    plain = unicodedata.normalize("NFKD", say(written).replace("ß", "ss")).encode("ascii", "ignore").decode()
    return encode(" ".join(_dictionary().get(word) or _guess(word) for word in plain.split()))


def pronounce_ending(letters: str) -> str:
    """Give the phones of letters that go on from the start of a word."""
    return encode(_by_spelling(letters))


def _guess(word: str) -> str:
    return (
        _by_spelling(word)
        if re.search("[aeiouy]", word)
        else " ".join(_dictionary().get(letter, "") for letter in word)
    )


def _by_spelling(word: str) -> str:
    word = re.sub(r"([^aeiou])\1", r"\1", re.sub(r"(?<=[aeiou][^aeiou])e$", "", word))
    return " ".join(_SPELLINGS[letters] for letters in _SPELLING.findall(word))
