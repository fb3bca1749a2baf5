import csv

import pytest
from conftest import write_jsonl
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import SENTENCES, utterances

from dataset_scripts.formats import write_rows
from dataset_scripts.outputs import whole_folder
from embrace_bert import Source, UserError

FORMATS = ["a.jsonl", "a.json", "a.csv", "a.tsv", "a.parquet", "a.conll", "folder", "a.csv.gz"]
AWKWARD = st.lists(
    st.sampled_from([*"\"',;\t\n\r=+@# |é\u2028\x85\ufeff", "text", "label", "NA", "007", "O", ":"]), max_size=6
).map("".join)


@st.composite
def rows(draw):
    utterance = draw(utterances(st.one_of(SENTENCES, SENTENCES.map(lambda text: " ".join(text.split())), AWKWARD)))
    row = utterance.into({"slots": []}) if draw(st.integers(0, 4)) else {"text": utterance.text}
    return row | ({"label": label} if (label := draw(st.one_of(st.sampled_from(["greet", "None"]), AWKWARD))) else {})


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=200)
@given(written=st.lists(rows(), min_size=1, max_size=3), tags=st.booleans())
def test_rows_come_back_whole_or_are_refused(tmp_path_factory, name, written, tags):
    path = tmp_path_factory.mktemp("round") / name
    try:
        write_rows(written, path, tags)
    except UserError as error:
        assert "cannot hold" in str(error) and name not in ("a.jsonl", "a.json", "a.parquet")
        assert not list(path.parent.iterdir())
    else:
        assert list(Source(path)) == written


@pytest.mark.parametrize("name", FORMATS)
def test_ordinary_rows_are_never_refused(tmp_path, name):
    written = [
        {"text": 'to "New York" , # 4', "label": "go", "slots": [{"name": "city", "start": 3, "end": 13}]},
        {"text": "=1+1", "label": "-", "slots": []},
    ]
    write_rows(written, tmp_path / name)
    assert list(Source(tmp_path / name)) == written


def test_formulas_stay_text(tmp_path):
    written = [{"text": text, "=column": "x"} for text in ("=cmd()", "+1", "-1", "@a", "'=a")]
    write_rows(written, tmp_path / "a.csv")
    assert not any(
        cell.startswith(tuple("=+-@"))
        for cells in csv.reader((tmp_path / "a.csv").read_text().splitlines())
        for cell in cells
    )
    assert list(Source(tmp_path / "a.csv")) == written


def test_convert_names_what_would_be_lost_and_keeps_the_old_file(cli, tmp_path):
    data = write_jsonl(tmp_path / "in.jsonl", [{"text": "hi", "slots": [], "speaker": "a"}])
    (tmp_path / "out.conll").write_text("old")
    assert '"speaker"' in cli("convert", data, "-o", tmp_path / "out.conll", status=2).err
    assert (tmp_path / "out.conll").read_text() == "old"
    assert "Did you mean" in cli("convert", data, "-o", tmp_path / "out.csv", "--drop", "speakr", status=2).err
    cli("convert", data, "-o", tmp_path / "out.conll", "--drop", "speaker")
    assert (tmp_path / "out.conll").read_text() == "hi\tO\n\n"


def test_replacing_our_folder_keeps_what_the_user_added(tmp_path):
    for name in ("first", "second"):
        with whole_folder(tmp_path / "out", "thing") as folder:
            (folder / name).write_text(name)
        (tmp_path / "out" / f"notes after {name}").write_text("mine")
    assert sorted(path.name for path in (tmp_path / "out").glob("[!.]*")) == [
        "notes after first",
        "notes after second",
        "second",
    ]
    with pytest.raises(UserError, match="not a corpus"), whole_folder(tmp_path / "out", "corpus"):
        pass
