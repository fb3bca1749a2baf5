import gzip
import json
import os
from pathlib import Path

import datasets
import openpyxl
import pytest
from conftest import write_jsonl

from embrace_bert import Source, UserError

ROWS = [{"text": 'Zürich, or "Bern"?', "label": "ask"}, {"text": "None", "label": "007"}]
CSV = 'text,label\n"Zürich, or ""Bern""?",ask\nNone,007\n'
TAGGED = [{"text": "to New York", "slots": [{"name": "city", "start": 3, "end": 11}]}]
CASES = Path(os.environ.get("EMBRACE_BERT_MIRROR", "none")).parent / "inputs" / "cases.json"


def read(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(Source(tmp_path / name, **options))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CSV),
        ("a.CSV", CSV.replace("\n", "\r").encode("cp1252")),
        ("a.csv.gz", gzip.compress(CSV.encode("utf-8-sig"), mtime=0)),
        ("a.csv", "Text\n,\n" + CSV + ",\n\n"),
        ("a.csv", 'sep=;\nQuery ; Class;\n "Zürich, or ""Bern""?" ; ask;\nNone;007;\n'),
        ("a.txt", 'Utterance\tIntent\r\n"Zürich, or ""Bern""?"\task\r\nNone\t007'.encode("utf-16")),
        ("a.tsv", 'label\ttext\nask\tZürich, or "Bern"?\n007\tNone\n'.encode("utf-16-be")),
        ("a.json", json.dumps({"data": ROWS}, indent=2)),
        ("a.json", "\n".join(map(json.dumps, ROWS))),
        ("a.json", "\n".join(json.dumps(row, indent=2) for row in ROWS)),
        ("a.jsonl", json.dumps(ROWS, indent=2)),
    ],
)
def test_files_as_people_save_them(tmp_path, name, content):
    assert read(tmp_path, name, content) == ROWS


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.conll", "-DOCSTART- O\n\n# a comment\nto IN O\nNew NNP B-city\nYork NNP L-city"),
        ("a.txt", "to\tO\nNew\tI-city\nYork\tI-city\n"),
        ("a.jsonl", '{"tokens": ["to", "New", "York"], "tags": ["O", "B-city", "E-city"]}'),
        ("a.jsonl", '{"text": "to New York", "entities": [[3, 11, "city"]]}'),
        ("a.jsonl", '{"text": "to New York", "spans": [{"label": "city", "start": 3.0, "end": "11"}]}'),
        ("a.csv", "tokens,tags\nto New York,O B-city I-city"),
    ],
)
def test_slots_in_every_form(tmp_path, name, content):
    assert read(tmp_path, name, content) == TAGGED


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-32"])
@pytest.mark.parametrize(("before", "text"), [(60_000, "café"), (0, "Säätä älä öö")])
def test_accents_that_come_late_or_thick(tmp_path, encoding, before, text):
    content = "text,label\n" + "turn on the kitchen lights,on\n" * before + f"{text},a\n"
    assert read(tmp_path, "a.csv", content.encode(encoding))[-1]["text"] == text


def test_stray_quotes_in_a_tsv_swallow_no_row(tmp_path):
    rows = read(tmp_path, "a.tsv", 'text\tlabel\n"hey\ta\na 12"\tb\n"two\nlines"\tc\n')
    assert [row["text"] for row in rows] == ['"hey', 'a 12"', "two\nlines"]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", "text,label\na,b\nc,d,e\n", "line 3.*quotes"),
        ("a.csv", "text,label\na,b\nc\n", "line 3.*missing"),
        ("a.csv", 'text,label\n"open,b\nc,d\n', "line 2.*quote"),
        ("a.csv", "query,utterance\na,b\n", "query.*--text-column"),
        ("a.csv", "text,text\na,b\n", "both named"),
        ("a.csv", "text,label\nвключи свет на кухне,свет\n".encode("cp1251"), "--encoding"),
        ("a.csv.gz", gzip.compress(CSV.encode(), mtime=0)[:-9], "cut off"),
        ("a.jsonl", '{"text": "a"}\n{"text": null}', "line 2.*text"),
        ("a.jsonl", '{"text": "a", "text": "b"}', "line 1.*twice"),
        ("a.jsonl", '{"text": "\\ud83d"}', "surrogate"),
        ("a.jsonl", '{"text": "a", "label": ["b", "c"]}', "2 intents"),
        ("a.jsonl", '{"text": "a", "slots": [{"name": "b", "start": 0, "end": 2}]}', "from 0 to 2"),
        ("a.json", '[{"text": "a"},\n{"text": "b"}', "line 2.*cut off"),
        ("a.conll", "to O\nely\n", "line 2.*tag"),
        ("a.yml", "nlu:\n- intent: a\n  examples: |\n    - b\n    c\n", "line 5.*dash"),
        ("a.yml", "nlu:\n- intent: a\n  examples: |\n    - to [Ely](city now\n", "line 4.*brackets"),
        ("a.yml", 'nlu:\n- intent: a\n  examples: |\n    - [Ely]{"entity": "a" to [York](b)\n', "line 4.*brackets"),
        ("a.xlsx", "text", "xlsx"),
        ("a.parquet", "text", "Parquet"),
        pytest.param("a.jsonl", '{"text": ' + "[" * 100_000, "nested", id="deep JSON"),
        pytest.param("a.yml", "nlu: " + "[" * 100_000, "nest", id="deep YAML"),
        pytest.param("a.txt", "a" * 1_000_001, "line 1.*longer", id="long line"),
    ],
)
def test_bad_input_names_the_file_the_line_and_the_fix(tmp_path, name, content, words):
    with pytest.raises(UserError, match=f"(?s){name}.*{words}"):
        read(tmp_path, name, content)


def test_options_settle_columns_and_encoding(tmp_path):
    rows = read(
        tmp_path,
        "a.csv",
        "Фраза;Тема;text\nда;ок;x".encode("cp1251"),
        text_column="фраза",
        label_column="Тема",
        encoding="cp1251",
    )
    assert rows == [{"text": "да", "label": "ок", "original_text": "x"}]


def test_a_workbook_reads_as_it_shows(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes for the team"])
    sheet = book.create_sheet("examples")
    for cells in (["Our examples"], [], ["Text", "Intent"], [7, 1], [1.5, True]):
        sheet.append(cells)
    sheet["A4"].number_format, sheet["A5"].number_format = "000", "0.00"
    book.save(tmp_path / "a.xlsx")
    assert list(Source(tmp_path / "a.xlsx")) == [{"text": "007", "label": "1"}, {"text": "1.50", "label": "TRUE"}]


def test_check_names_spreadsheet_lines_and_keeps_a_formula_with_no_result(cli, tmp_path):
    book = openpyxl.Workbook()
    for cells in (["A title"], ["text", "label"], [], ["=renew my plan", "renew"], ["renew my plan", "renew"]):
        book.active.append(cells)
    book.save(tmp_path / "a.xlsx")
    assert next(iter(Source(tmp_path / "a.xlsx")))["text"] == "=renew my plan"
    result = cli("check", tmp_path / "a.xlsx")
    assert 'sheet "Sheet", line 5: renew my plan' in result.out and '"A4"' in result.err


def test_a_rasa_project(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "domain.yml").write_text("intents: [no]")
    (tmp_path / "data" / "rules.yml").write_text("rules: []")
    (tmp_path / "data" / "nlu.yml").write_text(
        'nlu:\n- intent: no\n  examples:\n  - text: |\n      not [Ely]{"entity": "city", "role": "to"}\n'
        "- lookup: city\n  examples: |\n    - Ely\n"
    )
    assert list(Source(tmp_path)) == [
        {"text": "not Ely", "label": "no", "slots": [{"name": "city.to", "start": 4, "end": 7}]}
    ]


def test_a_folder_of_splits(tmp_path):
    write_jsonl(tmp_path / "bot_train.jsonl", ROWS[:1])
    write_jsonl(tmp_path / "dev.jsonl", ROWS[1:])
    assert list(Source(tmp_path)) == ROWS[:1]
    assert list(Source(tmp_path, split="validation")) == list(Source(f"{tmp_path}:dev")) == ROWS[1:]
    with pytest.raises(UserError, match="--split"):
        list(Source.of(tmp_path, "test"))


def test_shards_are_all_read_and_competing_files_are_not_guessed_at(tmp_path):
    for name, row in zip(("train_1", "train_2"), ROWS, strict=True):
        write_jsonl(tmp_path / f"{name}.jsonl", [row])
    assert list(Source(tmp_path)) == ROWS
    write_jsonl(tmp_path / "train_real.jsonl", ROWS)
    with pytest.raises(UserError, match=r"(?s)train_real.*--split"):
        list(Source(tmp_path))


def test_whole_numbers_are_one_label():
    assert {row["label"] for row in Source([{"text": "a", "label": label} for label in (1, 1.0, "1")])} == {"1"}


def test_check_warns_of_misread_columns(cli, tmp_path):
    (tmp_path / "a.csv").write_text("Frage,topic,reference\n" + "where is it,track,TICKET-1\n" * 5)
    result = cli(
        "check", tmp_path / "a.csv", "--text-column", "Frage", "--test", write_jsonl(tmp_path / "b.jsonl", ROWS)
    )
    assert "--label-column" in result.out and '"reference"' in result.err


def test_a_dataset_and_its_parquet_file_give_class_names(tmp_path):
    dataset = datasets.Dataset.from_list(ROWS).class_encode_column("label")
    dataset.to_parquet(tmp_path / "a.parquet")
    assert (
        list(Source(dataset))
        == list(Source(datasets.DatasetDict(train=dataset)))
        == list(Source(tmp_path / "a.parquet"))
        == ROWS
    )


def test_a_data_frame_gives_its_rows():
    frame = datasets.Dataset.from_list([*ROWS, {"text": "hi", "label": None}]).to_pandas()
    assert list(Source(frame)) == [*ROWS, {"text": "hi"}]


def test_check_points_out_each_kind_of_trouble(cli, tmp_path):
    rows = [("Hi!", "greet"), ("hi", "Greet"), ("bye", "leave"), ("go " * 200, "leave"), ("", "leave"), ("what", None)]
    write_jsonl(tmp_path / "train.jsonl", [{"text": text, "label": label} for text, label in rows])
    write_jsonl(tmp_path / "test.jsonl", [{"text": "Bye.", "label": "go"}])
    found = json.loads(cli("check", tmp_path, "--json").out)
    assert found["labels"] == {"leave": 3, "greet": 1, "Greet": 1}
    once = dict.fromkeys(
        ("conflicts", "similar_labels", "leaks", "unseen_labels", "duplicates", "too_long", "unlabelled", "empty"), 1
    )
    assert {finding["kind"]: finding["count"] for finding in found["findings"]} == once | {"rare_labels": 3}
    assert "greet / Greet" in cli("check", tmp_path).out


@pytest.mark.skipif(not CASES.is_file(), reason="no input cases lie beside EMBRACE_BERT_MIRROR")
def test_the_collected_input_cases(cli, tmp_path):
    for case in json.loads(CASES.read_text()):
        result = cli(
            "convert", CASES.parent / case["path"], "-o", tmp_path / "out.jsonl", status=0 if "rows" in case else 2
        )
        assert all(word in result.err for word in case.get("error_mentions", ())), result.err
        if "rows" in case:
            # A case that names no slots for a row means that it has none.
            assert [
                {"slots": []} | {part: row[part] for part in ("text", "label", "slots") if part in row}
                for row in Source(tmp_path / "out.jsonl")
            ] == [{"slots": []} | row for row in case["rows"]], case["path"]
