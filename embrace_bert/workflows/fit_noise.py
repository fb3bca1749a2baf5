"""From a recogniser's logs to a channel's file."""

from pathlib import Path

from dataset_scripts.outputs import check_file, whole_file
from dataset_scripts.sources import Source
from perturbation_aug.channel.channel import Channel
from perturbation_aug.channel.fitting import fit_channel, logged_pairs


def fit_noise(data: Source, output: Path) -> Channel:
    check_file(output)
    channel = fit_channel(logged_pairs(data, data.name))
    with whole_file(output) as draft:
        draft.write_text(channel.to_json(), encoding="utf-8")
    return channel
