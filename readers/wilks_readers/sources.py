"""Data that comes with a request, or with Wilks itself."""

from functools import cache
from pathlib import Path

from wilks_engine.phrases import suggestion
from wilks_engine.table import Reading
from wilks_readers.files import read_cells, read_text
from wilks_readers.records import column_cells, record_cells
from wilks_schemas.datasets import Example, InlineData, ReadOptions
from wilks_schemas.problems import Refusal

_EMDBOOK = "by way of the R package emdbook (Bolker, Ecological Models and Data in R, 2008)"
_SIMULATED = "Simulated for teaching"
EXAMPLES = {
    name: Example(name=name, description=description, credit=credit)
    for name, description, credit in [
        (
            "fir",
            "Cones on 242 balsam firs, with trunk diameter, inside and outside wave-regenerated stands",
            f"Dodd and Silvertown, {_EMDBOOK}",
        ),
        ("reedfrog", "Reed frog tadpoles killed by predators at eight densities", f"Vonesh and Bolker, {_EMDBOOK}"),
        (
            "horse",
            "Deaths by horse kick in 14 Prussian army corps over 20 years",
            "von Bortkiewicz (1898), by way of the R package pscl",
        ),
        (
            "salamanders",
            "Counts of seven kinds of salamander on four visits to 23 streams, some below mines",
            "Price and others (2016), by way of the R package glmmTMB",
        ),
        (
            "gobies",
            "Days between which each of 369 newly settled gobies vanished from its coral head, and their density there",
            f"Wilson, {_EMDBOOK}",
        ),
        ("creepers", "Counts of brown creepers at 50 stations, with ten habitat covariates", _SIMULATED),
        ("stations", "Big trees, creepers and insects at 60 stations; insects are a collider", _SIMULATED),
        ("routes", "Population trends on eight survey routes", _SIMULATED),
    ]
}


def example_path(name: str) -> Path:
    """A wheel or an autograder has the examples inside this package. A checkout has them at its top."""
    package = Path(__file__).parent
    packaged = package / "examples" / f"{name}.csv"
    return packaged if packaged.exists() else package.parents[1] / "examples" / packaged.name


def example_csv(name: str) -> str:
    if name not in EXAMPLES:
        hint, choices = suggestion(name, EXAMPLES)
        raise Refusal("not_found", f"There is no example `{name[:100]}`.", hint, value=name, choices=choices)
    return example_path(name).read_text(encoding="utf-8")


@cache
def _example(name: str) -> Reading:
    return read_text(example_csv(name), ReadOptions())


def read_inline(data: InlineData) -> Reading:
    if data.example is not None:
        plain = not any(getattr(data, option) for option in ("levels", *ReadOptions.model_fields))
        return _example(data.example) if plain else read_text(example_csv(data.example), data, data.levels)
    if data.csv is not None:
        return read_text(data.csv, data, data.levels)
    cells = record_cells(data.records) if data.records is not None else column_cells(data.columns or {})
    return read_cells(cells, data, data.levels)
