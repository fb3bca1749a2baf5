"""The commands and their flags. Building the parser imports nothing heavy."""

from argparse import SUPPRESS, ArgumentParser
from pathlib import Path
from typing import Any, NoReturn

from embrace_bert import __version__
from perturbation_aug.errors import UserError

DATA = "a file, a folder, a Hub dataset id, or a corpus such as chatbot or snips:sphinx:test"
MODEL = "a checkpoint's or an export's folder, or a Hub id"
NOISE = "a preset such as voice (the default), typing or none; pssat; or a CHANNEL.json from fit-noise"
FILE = "the file to write; its extension picks the format"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}.\n  See: {self.prog} --help")


def _reading(command: ArgumentParser) -> None:
    group = command.add_argument_group("reading the data")
    group.add_argument("--config", help="the config of a corpus or Hub dataset")
    group.add_argument("--split", help="the split to read, where there are several")
    group.add_argument("--text-column", metavar="NAME", help="the column with the utterances")
    group.add_argument("--label-column", metavar="NAME", help="the column with the intents")
    group.add_argument("--encoding", help="for a file that is not Unicode or Windows-1252")


def _pssat(command: ArgumentParser) -> None:
    group = command.add_argument_group("with --noise pssat")
    group.add_argument("--checkpoint", metavar="DIR", help="what pretrain wrote (default: facebook/bart-base)")
    group.add_argument(
        "--no-filter", dest="filter", action="store_false", help="keep the rows that a tagger disagrees with"
    )


def build_parser() -> ArgumentParser:
    """A flag that is not given is left out of the result, so that the library's default holds."""
    parser = _Parser(
        prog="embrace-bert", description="Intent and slot models that hold up on a speech recogniser's output."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(
        name: str, about: str, data: str | None = None, output: tuple[str, str] | None = None, seed: bool = False
    ) -> Any:
        sub = commands.add_parser(name, help=about, description=about, argument_default=SUPPRESS, allow_abbrev=False)
        if data:
            sub.add_argument("data", metavar=data, help=DATA)
            _reading(sub)
        if output:
            sub.add_argument("-o", "--output", type=Path, required=True, metavar=output[0], help=output[1])
        if seed:
            sub.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same result (default: 0)")
        return sub.add_argument, sub

    add, sub = command("demo", "train with and without noise on a small sample, and compare on real transcripts")
    add(
        "-o",
        "--output",
        type=Path,
        default=Path("embrace-bert-demo"),
        metavar="DIR",
        help="for the models and the report (default: %(default)s)",
    )
    add("--encoder", metavar="ID", help="as for train")
    add("--steps", type=int, metavar="N", help="training steps for each model (default: 300)")

    add, sub = command(
        "train",
        "train an intent and slot model on clean examples",
        "DATA",
        ("DIR", "the checkpoint's folder"),
        seed=True,
    )
    add("--noise", help=NOISE)
    add("--encoder", metavar="ID", help="a BERT-like model (default: sentence-transformers/all-MiniLM-L6-v2)")
    add("--variant", metavar="NAME", help="one of the paper's 21, such as bert or ebert+proj; leaves the n-grams out")
    add("--steps", type=int, metavar="N", help="training steps (default: by the data's size)")
    add("--batch-size", type=int, metavar="N", help="rows in a step (default: 16, or 32 for large data)")
    add("--learning-rate", type=float, metavar="RATE", help="default: by the encoder's width")
    add("--max-tokens", type=int, metavar="N", help="how much of a text the model reads (default: 128)")
    add(
        "--no-validate",
        dest="validate",
        action="store_false",
        help="hold out no rows: faster, but scores are not calibrated",
    )
    add("--bilstm", action="store_true", help="put a BiLSTM on the encoder, for data with slots only")
    add("--noise-aware", metavar="LOSS", help="add a second loss on a misspelt copy: augmentation or stability")
    add("--noise-aware-weight", type=float, metavar="ALPHA", help="that loss's weight (default: 1)")
    add("--quote-examples", action="store_true", help="show some of your utterances in the model card")
    _pssat(sub)

    add, sub = command("predict", "find the intent and slots of texts, a file, or standard input")
    add("model", metavar="MODEL", help=MODEL)
    add("texts", metavar="TEXT", nargs="*", help="with none and no --input, each line of standard input")
    add("--input", dest="data", metavar="FILE", help=f"{DATA}; - for standard input")
    add("--json", dest="as_json", action="store_true", help="print one JSON row for each input row")
    add("--min-score", type=float, metavar="P", help="give no label below this probability")
    _reading(sub)

    add, sub = command("evaluate", "score a model as given and under noise, and explain where it fails", seed=True)
    add("model", metavar="MODEL", help=f"{MODEL}; also any stock classifier, or module:function")
    add("data", metavar="DATA", help=DATA)
    add("--baseline", metavar="MODEL", help="a model to compare with, or linear for an SVM fitted on --train")
    add("--train", metavar="DATA", help="the rows for --baseline linear")
    add(
        "--noise", action="append", help="a preset or CHANNEL.json in place of the usual ones, or none; may be repeated"
    )
    add("--transcripts", action="append", metavar="DATA", help="a further file of real transcripts; may be repeated")
    add("--html", type=Path, metavar="FILE", help="write the report as a page")
    add("--json", dest="as_json", action="store_true", help="print the report as JSON")
    add(
        "--fail-under",
        action="append",
        metavar="GATE",
        help="exit 1 below it: 0.9, slot_f1=0.9 or voice-30.accuracy=0.9; may be repeated",
    )
    _reading(sub)

    add, sub = command("augment", "write noisy copies of each row", "DATA", ("OUT", FILE), seed=True)
    add("--noise", help=NOISE)
    add("--copies", type=int, metavar="N", help="noisy rows for each row (default: 1)")
    add("--num-proc", type=int, metavar="N", help="processes; the output is the same (default: 1)")
    _pssat(sub)
    add("--encoder", metavar="ID", help="the encoder of the tagger that filters PSSAT's rows")

    add, sub = command("check", "point out what may go wrong with the data, before training", "DATA")
    add("--test", metavar="DATA", help="test rows to compare with (default: the data's other splits)")
    add("--json", dest="as_json", action="store_true", help="print the findings as JSON")

    add, sub = command(
        "convert", "write the data in another format, or refuse if something would be lost", "DATA", ("OUT", FILE)
    )
    add("--tags", action="store_true", help="write slots as tokens and BIO tags")
    add("--drop", action="append", metavar="COLUMN", help="leave this column out; may be repeated")

    add, sub = command(
        "corpus",
        "build a public corpus as a dataset for load_dataset and the Hub",
        None,
        ("DIR", "the dataset's folder"),
    )
    add("name", metavar="NAME", help="chatbot, snips, snips-slots, raddle, snips-perturbed, twitter or wnut17")

    add, sub = command(
        "transcribe", "speak each row and recognise it, with real engines", "DATA", ("OUT", FILE), seed=True
    )
    add("--speaker", help="espeak (the default), piper, or module:function from text to 16 kHz samples")
    add("--recogniser", help="sphinx (the default), whisper, a Whisper model's Hub id, or module:function")
    add("--voice", dest="voices", action="append", metavar="NAME", help="a voice of the speaker; may be repeated")
    add("--num-proc", type=int, metavar="N", help="processes (default: one for each core, up to 8)")

    command(
        "fit-noise",
        "learn your recogniser's errors from rows with a text and a reference",
        "LOGS",
        ("CHANNEL.json", "the file to write"),
    )

    add, sub = command(
        "pretrain",
        "fine-tune BART on noisy human text, for PSSAT",
        "CORPUS",
        ("DIR", "the checkpoint's folder"),
        seed=True,
    )
    add("--base", metavar="ID", help="the BART to start from (default: facebook/bart-base)")
    add("--steps", type=int, metavar="N", help="steps for each masking strategy (default: one pass)")
    add("--learning-rate", type=float, metavar="RATE", help="default: 1e-5")

    add, sub = command(
        "export", "write a checkpoint as ONNX, to serve without torch", None, ("DIR", "the export's folder")
    )
    add("model", metavar="MODEL", help="a checkpoint's folder or Hub id")
    add("--int8", action="store_true", help="quantise: faster and smaller")
    add("--data", metavar="DATA", help="rows on which to compare it with the checkpoint (default: a bundled sample)")
    _reading(sub)

    add, sub = command("push", "publish a model or a built corpus on the Hub")
    add("folder", type=Path, metavar="DIR", help="what train, pretrain, export or corpus wrote")
    add("repo_id", metavar="REPO_ID", help="such as your-name/your-model")
    add("--private", action="store_true", help="make a new repository private")
    return parser
