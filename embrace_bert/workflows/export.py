"""Export a checkpoint, and compare the two on real rows."""

from itertools import islice
from pathlib import Path

from dataset_scripts.outputs import check_folder, whole_folder
from dataset_scripts.overwriting import refuse_overwriting
from dataset_scripts.sources import Data, Source
from embrace_bert.checkpoint.config import OUR_MODELS, read_config
from embrace_bert.demo import SAMPLE
from embrace_bert.inference.loading import load
from embrace_bert.metrics.scoring import spans
from embrace_bert.understanding.prediction import meaning_of
from embrace_core.errors import UserError, import_extra
from embrace_core.telemetry import turn_off_telemetry
from perturbation_aug.pretrained import model_folder

CHECKED_ROWS = 1000
_NOT_EXPORTED = {
    "bilstm_size": "a BiLSTM (bilstm_size)",
    "sample_at_inference": "sampling at inference (sample_at_inference)",
}


def export(model: str | Path, output: str | Path, *, int8: bool = False, data: Data | None = None) -> dict[str, float]:
    """Write a folder that `load` serves without torch. Gives the `rows` checked, and how many are `acted_on`.

    The rows are the first of `data`, or a bundled sample. `command_agreement` is the share with the same commands as
    the checkpoint's, and `agreement` that with the same best guess: the label and every slot, also of a decline.
    """
    source, output = model_folder(model), Path(output)
    refuse_overwriting([source, None if data is None else Source.of(data)], [output])
    check_folder(output, "model export")
    config = read_config(source)
    if config.get("model_type") not in OUR_MODELS or "export_version" in config:
        raise UserError(f"{model} is not a checkpoint that `train` wrote.\n  Only those can be exported.")
    for field, name in _NOT_EXPORTED.items():
        if config.get(field):
            raise UserError(
                f"{model} has {name}, which cannot be exported.\n  Serve the checkpoint itself, or train without it."
            )
    rows = list(islice(Source.of(SAMPLE / "test.jsonl" if data is None else data, "test"), CHECKED_ROWS))
    turn_off_telemetry()
    for module in ("onnx", "onnxscript", "onnxruntime"):
        import_extra(module, "onnx")
    from embrace_bert.exporting.writing import write_export

    wanted = load(source).answer(rows)
    with whole_folder(output, "model export") as folder:
        write_export(source, config, folder, int8)
        given = load(folder).answer(rows)
    same = [
        (left.get("label"), spans(left)) == (right.get("label"), spans(right))
        for left, right in zip(wanted, given, strict=True)
    ]
    acts = [[list(map(meaning_of, each["commands"])) for each in pair] for pair in zip(wanted, given, strict=True)]
    return {
        "rows": len(rows),
        "acted_on": sum(map(any, acts)),
        "command_agreement": sum(left == right for left, right in acts) / len(rows),
        "agreement": sum(same) / len(rows),
    }
