"""Write `model_cards/` from the robustness benchmark's runs: `python -m benchmarks.reference_cards`."""

import json
from pathlib import Path

from benchmarks.store import WORK, Store
from embrace_bert.checkpoint.cards import model_card
from embrace_bert.checkpoint.record import RunRecord

if __name__ == "__main__":
    for corpus in ("chatbot", "snips", "snips-slots", "raddle"):
        path, name = WORK / f"{corpus}-default-0" / "training.json", f"ebert-{corpus}"
        if path.exists():
            tests = Store("robustness").read()[f"{corpus}/default/0"]["tests"]
            results = {
                f"test rows, {test}": {metric: value[0] for metric, value in scores.items() if isinstance(value, list)}
                for test, scores in tests.items()
            }
            card = model_card(
                RunRecord(**json.loads(path.read_text())), name, results, f"embrace-bert train {corpus} -o {name}"
            )
            (Path(__file__).parents[1] / "model_cards" / f"{name}.md").write_text(card, encoding="utf-8")
