"""Train with any `TrainingArguments` flag, on as many processes as accelerate starts. A killed run resumes.

accelerate launch examples/train.py --data DATA --output_dir DIR [--noise voice] [--learning_rate 1e-4 ...]
"""

import logging
import sys
from argparse import SUPPRESS
from dataclasses import fields

from transformers import HfArgumentParser, Trainer, TrainingArguments

from embrace_bert import TrainingJob, UserError

SETTINGS = ("noise", "effort", "encoder", "variant")


def main() -> None:
    parser = HfArgumentParser(TrainingArguments, description=__doc__)
    parser.add_argument("--data", required=True, help="a file, a folder, a corpus name or a Hub dataset id")
    for name in SETTINGS:
        parser.add_argument(f"--{name}", default=SUPPRESS, help="as for `embrace-bert train`")
    # Flags that are not given stay out, so that the job's choices for this data hold in their place.
    parser.set_defaults(**{field.name: ... for field in fields(TrainingArguments) if field.init})
    flags = {name: value for name, value in vars(parser.parse_args()).items() if value is not ...}
    if "output_dir" not in flags:
        parser.error("--output_dir is required")
    settings = {name: flags.pop(name) for name in SETTINGS if name in flags}

    job = TrainingJob(flags.pop("data"), flags.pop("output_dir"), seed=flags.get("seed", 0), **settings)
    arguments = TrainingArguments(**job.arguments(**flags))
    trainer = Trainer(**job.trainer_inputs(arguments))  # add your callbacks or metrics here
    record = job.run(trainer)
    if trainer.is_world_process_zero():
        print(f"Trained on {arguments.world_size} process(es). Validation: {record['validation']}")


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("embrace_bert").setLevel(logging.INFO)
    try:
        main()
    except UserError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
