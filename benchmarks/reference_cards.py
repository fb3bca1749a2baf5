"""Write `model_cards/` from the checkpoints that the benchmarks leave: `python -m benchmarks.reference_cards`."""

import json

from benchmarks.store import ROOT, WORK, Store
from embrace_bert.checkpoint.cards import model_card
from embrace_bert.checkpoint.metric_names import METRICS
from embrace_bert.checkpoint.record import RunRecord

# For each corpus: its benchmark, and the arguments of `train`.
CARDS = {
    "barista": ("real_speech", "barista/train.jsonl --values barista/values.json"),
    "slurp": ("real_speech", "slurp/train.jsonl.gz"),
    "chatbot": ("robustness", "chatbot"),
    "snips": ("robustness", "snips"),
    "raddle": ("robustness", "raddle"),
}

if __name__ == "__main__":
    for corpus, (store, data) in CARDS.items():
        path, name = WORK / f"{corpus}-default-0" / "training.json", f"ebert-{corpus}"
        if path.exists():
            results = {
                f"held-out rows, {test}": {metric: value[0] for metric, value in scores.items() if metric in METRICS}
                for test, scores in Store(store).read()[f"{corpus}/default/0"]["tests"].items()
            }
            record = RunRecord(**json.loads(path.read_text(encoding="utf-8")))
            card = model_card(record, name, results, f"embrace-bert train {data} -o {name}")
            (ROOT / "model_cards" / f"{name}.md").write_text(card, encoding="utf-8")
