"""From a recogniser's logs to a channel's file."""

from itertools import islice
from pathlib import Path

from dataset_scripts.outputs import check_file, whole_file
from dataset_scripts.overwriting import refuse_overwriting
from dataset_scripts.sources import Source
from embrace_core.languages import language_of
from perturbation_aug.channel.channel import Channel
from perturbation_aug.channel.fitting import fit_channel, logged_pairs
from perturbation_aug.noise.presets import POOL_SIZE


def fit_noise(data: Source, output: Path) -> Channel:
    refuse_overwriting([data], [output])
    check_file(output)
    channel = fit_channel(
        logged_pairs(data, data.name), language_of(None, (row["text"] for row in islice(data, POOL_SIZE)))
    )
    with whole_file(output) as draft:
        draft.write_text(channel.to_json(), encoding="utf-8")
    return channel
