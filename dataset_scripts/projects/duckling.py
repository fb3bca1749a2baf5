"""The entities that a Rasa project leaves to Duckling."""

from pathlib import Path

from dataset_scripts.formats.yaml_files import read_tree
from dataset_scripts.projects.built_ins import mark, reads_all, said_for, types_by_name, with_settled_types
from dataset_scripts.projects.project import Project, laid_out_as

_TYPES = types_by_name(
    any_time="time",
    duration="duration",
    money="amount-of-money",
    digits="phone-number credit-card-number",
    ordinal="ordinal",
    number="number temperature",
)
_ONLY_WHERE_MARKED = ("credit-card-number", "temperature")  # their types do not tell them from the others


def with_dimensions(project: Project, config: Path | None, encoding: str | None) -> Project:
    """Those that the pipeline in `config` names. An entity of such a name with such values counts too."""
    named: list[str] = []
    if config:
        with laid_out_as(config, "Rasa's configuration"):
            tree = read_tree(config, encoding) or {}
            for step in tree.get("pipeline") or ():
                if isinstance(step, dict) and "Duckling" in str(step.get("name")):
                    named += step.get("dimensions") or list(_TYPES)
                    project.language = step.get("locale") or tree.get("language")
    for name, type_name in _TYPES.items():
        is_named = name in named and bool(said_for(name, project))
        if is_named or (name not in project.values and reads_all(name, type_name, project)):
            project.offer(name, type_name)
    mark(project, {name: kind for name, kind in _TYPES.items() if name in named and name not in _ONLY_WHERE_MARKED})
    return with_settled_types(project)
