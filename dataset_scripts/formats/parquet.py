"""Parquet, with the class names that `datasets` stores in it."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from dataset_scripts.formats.spool import spooled
from dataset_scripts.rows import Located, ReadOptions
from embrace_core.errors import UserError
from embrace_core.rows import Json, Record, Row


def with_class_names(records: Iterable[Record], features: Mapping[str, Json]) -> Iterator[Record]:
    """Turn class numbers into names. `features` is `datasets.Features` as a dict; -1 means no label."""
    classes = {}
    for column, feature in features.items():
        inner = feature.get("feature", feature) if isinstance(feature, dict) else None
        if isinstance(inner, dict) and inner.get("_type") == "ClassLabel":
            classes[column] = dict(enumerate(inner["names"]))
    for record in records:
        for column, names in classes.items():
            value = record.get(column)
            record[column] = [names.get(item) for item in value] if isinstance(value, list) else names.get(value)  # type: ignore[arg-type]
        yield record


def read(path: Path, options: ReadOptions) -> Iterator[Located]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            stored = json.loads((file.schema_arrow.metadata or {}).get(b"huggingface", "{}"))
            records = (record for batch in file.iter_batches(5000) for record in batch.to_pylist())
            for number, record in enumerate(with_class_names(records, stored.get("info", {}).get("features", {})), 1):
                yield f"{path}, row {number}", record
    except (pa.ArrowException, OSError) as error:
        raise UserError(f"{path} is not a whole Parquet file ({error}).\n  Save or download it again.") from None


def write(rows: Iterable[Row], path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with spooled(rows, path) as spool:
        fields = []
        for column in spool.columns:
            try:
                schemas = [
                    pa.schema({column: pa.array([row.get(column) for row in batch]).type}) for batch in spool.batches()
                ]
                fields.append(pa.unify_schemas(schemas, promote_options="permissive").field(0))
                pq.ParquetWriter(pa.BufferOutputStream(), pa.schema(fields[-1:])).close()
            except (pa.ArrowException, OverflowError):
                raise UserError(
                    f'Parquet cannot hold the column "{column}": its values are not of one type.\n'
                    f"  Write .jsonl, or leave it out with --drop {column}."
                ) from None
        schema = pa.schema(fields)
        with pq.ParquetWriter(path, schema) as writer:
            for batch in spool.batches():
                writer.write_table(pa.Table.from_pylist(batch, schema))
