"""What `DATA` can be: a file, a folder, a corpus, a Hub dataset, or rows from Python."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from itertools import islice
from pathlib import Path

from dataset_scripts.clips import AUDIO, clip_in, undecoded
from dataset_scripts.corpora import CORPORA
from dataset_scripts.folders import SPLIT_NAMES, Files, folder_configs, partitions_of
from dataset_scripts.formats import FORMATS, extension, read_path
from dataset_scripts.formats.parquet import with_class_names
from dataset_scripts.offered_values import offered_values
from dataset_scripts.projects import Project, open_project
from dataset_scripts.projects.project import Wishes
from dataset_scripts.rows import Hears, Located, ReadOptions, checked_with_places
from embrace_core.catalogue import Catalogue
from embrace_core.errors import UserError, quoted, unknown
from embrace_core.rows import Json, Row

Data = str | os.PathLike[str] | Iterable[Json]

logger = logging.getLogger(__name__)


class Source:
    """One split of some data. Each pass over it reads and checks the rows anew, so they need not fit in memory.

    A name may end in `:CONFIG`, `:SPLIT` or both. Where there are several splits and none is asked for, "train" is
    read, or "test" by what scores a model. Make one and iterate over it: its other members are internal.
    """

    def __init__(
        self,
        data: Data,
        *,
        config: str | None = None,
        split: str | None = None,
        text_column: str | None = None,
        label_column: str | None = None,
        encoding: str | None = None,
        markup: bool = False,
    ) -> None:
        self.data, self.config, self.split = data, config, split
        self.options = ReadOptions(text_column, label_column, encoding, markup)
        self.default_split = "train"
        self._picks: list[str] = []
        self._hears: Hears = "never"
        self._wishes = Wishes()
        self._projects: dict[tuple[object, ...], Project | None] = {}
        if isinstance(data, str | os.PathLike):
            self.data = self.name = os.fspath(data)
            if not os.path.exists(self.name) and re.fullmatch(r".{2,}?(:[\w+-]+){1,2}", self.name):
                self.data, *self._picks = re.split(r":(?=[\w+-]+(?::|$))", self.name)
        else:
            self.name = "the data"
            if hasattr(data, "iterrows"):  # a data frame, whose iterator gives only the names of its columns
                self.data = data.to_dict("records")  # type: ignore[union-attr]
            elif isinstance(data, Iterator):
                self.data = list(data)

    @classmethod
    def of(cls, data: Data, default_split: str = "train") -> "Source":
        source = copy(data) if isinstance(data, cls) else cls(data)
        source.default_split = default_split
        return source

    def filled_with(self, values: Catalogue | None, seed: int = 0, keeps_unfit: bool = False) -> "Source":
        """A copy whose templates take their open lists from `values`, and are sampled with this seed."""
        source = copy(self)
        source._wishes, source._projects = Wishes(values, seed, keeps_unfit), {}
        return source

    def with_audio(self, always: bool = False) -> "Source":
        """A copy whose rows may have sound in place of a text, or `always` where they have both."""
        source = copy(self)
        source._hears = "always" if always else "for want of a text"
        return source

    def beside(self, data: Data, default_split: str) -> "Source":
        """Other data of the same command, read with these options if they fit it."""
        return (
            Source.of(Source(data, **vars(self.options)), default_split)
            .filled_with(self._wishes.values)
            .without_unfit_options()
        )

    def without_unfit_options(self) -> "Source":
        try:
            if self.options != ReadOptions():
                next(iter(self.with_audio()))
        except UserError:
            plain = copy(self)
            plain.options = ReadOptions()
            return plain
        return self

    def __iter__(self) -> Iterator[Row]:
        return (row for _, row in self.located())

    def located(self) -> Iterator[Located]:
        return self._located(self._chosen_split())

    def values(self, rows: Iterable[Row]) -> Catalogue:
        """The slot values that the data offers. `rows` are its own, which the caller has read already."""
        project = self._project(self._chosen_split())
        # What stands in a template's wildcard is no name of a list.
        return offered_values(
            project.values if project else {}, (row for row in rows if not project or "template" not in row)
        )

    def language(self) -> str | None:
        """The code that a project's files state."""
        project = self._project(self._chosen_split())
        return project.language if project else None

    def out_of_scope_label(self) -> str | None:
        """The intent that a project keeps for what it does not handle."""
        project = self._project(self._chosen_split())
        return project.out_of_scope_label if project else None

    def _project(self, split: Json) -> Project | None:
        if not isinstance(split, Files):
            return None
        key = (*((path, path.stat().st_mtime_ns) for path in split), self.options)
        if key not in self._projects:
            self._projects[key] = open_project(split, self.options, self._wishes)
        return self._projects[key]

    def is_on_disk(self) -> bool:
        """Whether its name is that of a file, or of a folder with data."""
        path = Path(self.name)
        return path.is_file() or (path.is_dir() and bool(folder_configs(path, self.options.encoding)))

    def files(self) -> list[Path]:
        """What is on disk of this data, in any of its splits."""
        if not isinstance(self.data, str) or not os.path.exists(self.data):
            return []
        paths = [
            Path(self.data),
            *(path for split in self._splits().values() if isinstance(split, Files) for path in split),
        ]
        return paths + [path for split in paths[1:] if split.is_dir() for path in split.rglob("*") if path.is_file()]

    def _chosen_split(self) -> Json:
        splits = self._splits()
        if self.split or len(splits) == 1:
            name = self.split or next(iter(splits))
            name = name if name in splits else SPLIT_NAMES.get(name, name)
            if name not in splits:
                raise UserError(f"{self.name}: {unknown('split', name, splits)}")
        elif (name := self.default_split) in splits:
            logger.info('%s has the splits %s; reading "%s".', self.name, quoted(splits), name)
        else:
            raise UserError(f"{self.name} has the splits {quoted(splits)}.\n  Pick one with --split.")
        return splits[name]

    def held_out_splits(self) -> list[Iterator[Located]]:
        """The splits beside the one that is read."""
        splits = self._splits()
        chosen = SPLIT_NAMES.get(self.split or "", self.split) or self.default_split
        return [
            self._located(split, f", {name}") for name, split in splits.items() if name != chosen and len(splits) > 1
        ]

    def _located(self, split: Json, called: str = "") -> Iterator[Located]:
        rows = self._rows(split, called)
        first = list(islice(rows, 100))
        if not first:
            raise UserError(f"{self.name} has no rows.\n  Add at least one utterance; in a table, below the header.")
        _warn_of_odd_references([row for _, row in first], self.name)
        yield from first
        yield from rows

    def _rows(self, split: Json, called: str) -> Iterator[Located]:
        project = self._project(split)
        if project or not isinstance(split, Files):
            records = project.records if project else self._records(split, called)
            yield from checked_with_places(records, self.options, self._hears)
            return
        for path in split:
            records = read_path(path, self.options)
            kept = (each for each in records if split.partition is None or each[1].get("partition") == split.partition)
            for place, row in checked_with_places(kept, self.options, self._hears):
                yield place, {**row, AUDIO: clip.within(path.parent)} if (clip := clip_in(row)) else row

    def _records(self, split: Json, called: str) -> Iterator[Located]:
        if callable(split):
            split = split()
        if getattr(split, "features", None):
            split = with_class_names(undecoded(split), split.features.to_dict())
        return ((f"{self.name}{called}, row {number}", record) for number, record in enumerate(split, 1))

    def _pick_config(self, configs: Mapping[str, Json]) -> Json:
        others = [pick for pick in self._picks if pick not in configs]
        if len(others) > 1 or (others and self.split not in (None, others[0])):
            raise UserError(f"{self.name}: {unknown('config', others[0], configs)}")
        for pick in self._picks:
            if pick not in configs:
                self.split = pick
            elif self.config in (None, pick):
                self.config = pick
            else:
                raise UserError(f'{self.name}: both "{self.config}" and "{pick}" are given as the config.\n  Give one.')
        name = self.config or next(iter(configs))
        if name not in configs:
            raise UserError(f"{self.name}: {unknown('config', name, configs)}")
        return configs[name]

    def _splits(self) -> Mapping[str, Json]:
        if not isinstance(self.data, str):
            return self.data if isinstance(self.data, Mapping) else {self.split or "train": self.data}
        path = Path(self.data)
        if self.data in CORPORA and not self.is_on_disk():
            return self._pick_config(CORPORA[self.data].configs)
        if path.is_dir():
            if configs := folder_configs(path, self.options.encoding):
                return self._pick_config(configs)
            raise UserError(
                f"{path} holds no data.\n"
                "  Expected seq.in, a tool's project, templates, or files named for their split, such as train.csv."
            )
        if path.exists():
            if partitions := partitions_of(path, self.options):
                return self._pick_config({"default": partitions})
            if self.config or self.split or self._picks:
                raise UserError(f"{path} is one file, and has no configs or splits.\n  Leave out --config and --split.")
            return {"train": Files([path])}
        if (
            re.fullmatch(r"\w[\w.-]*/[\w.-]+", self.data)
            and extension(path) not in FORMATS
            and not path.parent.exists()
        ):
            return self._from_hub()
        raise UserError(
            f"{self.name} does not exist.\n  Give a file, a folder, a Hub dataset id or a corpus: {', '.join(CORPORA)}."
        )

    def _from_hub(self) -> Mapping[str, Json]:
        import datasets

        try:
            configs = datasets.get_dataset_config_names(self.data) if self._picks else []
            config = self._pick_config({"": None} | {name: name for name in configs}) if self._picks else self.config
            return datasets.load_dataset(self.data, config)
        except UserError:
            raise
        except Exception as error:  # datasets and its HTTP client share no base class
            reason = str(error).strip().splitlines()[0] if str(error).strip() else type(error).__name__
            raise UserError(
                f"{self.name} is not a file here, and did not load from the Hub ({reason}).\n"
                "  Check the name and the network."
            ) from None


def _warn_of_odd_references(rows: list[Row], name: str) -> None:
    """A column of ticket numbers may be called "reference" too."""
    written = [row for row in rows if "reference" in row and not clip_in(row)]
    pairs = [(row["text"].lower().split(), row["reference"].lower().split()) for row in written]
    if len(pairs) >= 5 and sum(not set(heard).isdisjoint(said) for heard, said in pairs) < len(pairs) / 10:
        logger.warning(
            '%s: the column "reference" is taken for what was really said, but shares almost no words with the texts. '
            "If it holds something else, rename it.",
            name,
        )
