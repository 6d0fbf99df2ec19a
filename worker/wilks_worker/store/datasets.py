"""Datasets, immutable and named by their content.

`layout` is JSON with each column's name, kind, levels and doubt. `cells` holds the columns one after another, as
little-endian 64-bit floats.
"""

import hashlib
import json
from dataclasses import asdict
from datetime import UTC, datetime

import numpy as np
import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from wilks_engine.table import Column, Doubt, Reading, Table
from wilks_schemas.datasets import ColumnSummary, Dataset
from wilks_schemas.problems import Refusal
from wilks_worker.store.tables import datasets

_LEVELS_SHOWN = 20
_KEPT_BYTES = 100_000_000
_SUMMARY = sa.select(datasets.c.summary).where(datasets.c.id == sa.bindparam("id"))


class DatasetStore:
    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine
        self._recent: dict[str, Reading] = {}

    def add(self, reading: Reading, name: str | None) -> tuple[Dataset, bool]:
        """The stored dataset, and whether it is new."""
        columns = reading.table.columns
        layout = json.dumps(
            [[label, c.kind, c.levels, c.doubt and asdict(c.doubt)] for label, c in columns.items()], ensure_ascii=False
        )
        cells = np.empty((len(columns), reading.table.rows), "<f8")
        for at, column in enumerate(columns.values()):
            cells[at] = np.where(np.isnan(column.values), np.nan, column.values)
        digest = hashlib.sha256(layout.encode())
        digest.update(cells.data)
        dataset = Dataset(
            id=digest.hexdigest()[:32],
            name=name,
            created_at=datetime.now(UTC),
            rows=reading.table.rows,
            columns=[_summary(label, column) for label, column in columns.items()],
            warnings=reading.notices,
        )
        row = {"id": dataset.id, "created_at": dataset.created_at.timestamp(), "summary": dataset.model_dump_json()}
        try:
            with self.engine.connect() as connection:
                connection.execute(datasets.insert(), row | {"layout": layout, "cells": cells.data.cast("B")})
        except IntegrityError:
            return self.get(dataset.id).model_copy(update={"warnings": reading.notices}), False
        return dataset, True

    def get(self, dataset_id: str) -> Dataset:
        with self.engine.connect() as connection:
            summary = connection.scalar(_SUMMARY, {"id": dataset_id})
        if summary is None:
            raise _not_found(dataset_id)
        return Dataset.model_validate_json(summary)

    def newest(self, limit: int, offset: int) -> list[Dataset]:
        query = sa.select(datasets.c.summary).order_by(datasets.c.created_at.desc()).limit(limit).offset(offset)
        with self.engine.connect() as connection:
            return [Dataset.model_validate_json(summary) for summary in connection.scalars(query)]

    def delete(self, dataset_id: str) -> None:
        with self.engine.connect() as connection:
            if not connection.execute(datasets.delete().where(datasets.c.id == dataset_id)).rowcount:
                raise _not_found(dataset_id)

    def load(self, dataset_id: str) -> Reading:
        """The table. The most recently used ones stay in memory."""
        reading = self._recent.pop(dataset_id, None) or self._fetch(dataset_id)
        self._recent[dataset_id] = reading
        while (
            self._recent
            and sum(8 * r.table.rows * len(r.table.columns) + 100_000 for r in self._recent.values()) > _KEPT_BYTES
        ):
            del self._recent[next(iter(self._recent))]
        return reading

    def _fetch(self, dataset_id: str) -> Reading:
        query = sa.select(datasets.c.summary, datasets.c.layout, datasets.c.cells).where(datasets.c.id == dataset_id)
        with self.engine.connect() as connection:
            row = connection.execute(query).first()
        if row is None:
            raise _not_found(dataset_id)
        layout = json.loads(row.layout)
        cells = np.frombuffer(row.cells, "<f8").reshape(len(layout), -1)
        columns = {
            name: Column(kind, values, tuple(levels), doubt and Doubt(**doubt))
            for (name, kind, levels, doubt), values in zip(layout, cells, strict=True)
        }
        return Reading(Table(columns, cells.shape[1]), Dataset.model_validate_json(row.summary).warnings)


def _summary(name: str, column: Column) -> ColumnSummary:
    numeric, text = column.kind == "numeric", column.kind == "text"
    return ColumnSummary(
        name=name,
        type="mixed" if column.doubt else column.kind,
        missing=int(np.isnan(column.values).sum()),
        min=np.fmin.reduce(column.values) if numeric else None,
        max=np.fmax.reduce(column.values) if numeric else None,
        distinct=len(column.levels) if text else None,
        levels=list(column.levels[:_LEVELS_SHOWN]) if text else None,
    )


def _not_found(dataset_id: str) -> Refusal:
    hint = 'Upload the file to /v1/datasets and use the id in the reply. For an example, write {"example": "fir"}.'
    return Refusal("not_found", f"There is no dataset `{dataset_id[:100]}`.", hint, value=dataset_id)
