"""The few words of its rows that a checkpoint keeps."""

from embrace_bert.training.phrases import Discretion, frame_words_of, links_of, openings_of
from embrace_core.languages import ENGLISH


def marked(opening, device, link="", room=""):
    text = f"{opening} {device} {link} {room}".strip()
    slots = [("device", len(opening) + 1, device), ("room", len(text) - len(room), room)]
    return {"text": text, "slots": [{"name": n, "start": at, "end": at + len(w)} for n, at, w in slots if w]}


def test_only_short_phrases_of_several_rows_are_kept_and_never_a_whole_row():
    rows = [marked("Turn on the", device, "in the", "attic") for device in ("lamp", "fan", "radio")]
    rows += [marked("my secret is", "lamp")] * 5 + [marked("code 4711 for", device) for device in "abc"]
    rows += [{"text": f"wake me up{end}"} for end in ("", " now", " soon", " please")]
    rows += [marked(opening, device) for opening in ("ring Okafor about", "请帮我转账给王小明") for device in "abc"]
    discretion = Discretion(rows, ENGLISH)
    assert openings_of(rows, discretion) == {"wake me": "", "Turn on the": "device", "code": "", "ring": ""}
    assert links_of(rows, discretion) == {"room": "in the"}
    assert frame_words_of(rows, discretion) == ["about", "code", "for", "in", "on", "ring", "the", "turn"]


def test_a_word_that_is_mostly_in_a_slot_frames_nothing():
    rows = [marked(verb, device) for verb in ("switch on", "light up") for device in ("lamp", "fan", "radio")]
    rows += [marked("dim", device) for device in ("switch", "light", "desk light", "wall light")]
    assert frame_words_of(rows, Discretion(rows, ENGLISH)) == ["dim", "on", "switch", "up"]
