"""Which cells stand for a missing value."""

import polars as pl

CODES = ["NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "."]
WORDS = ["null", "NULL", "na", "nan", "NAN"]
"""These are missing among numbers, dates and logicals. Among words they may be a genotype or a name, and are words."""


def without(cells: pl.Series, codes: list[str]) -> pl.Series:
    """With null for each empty cell and each of `codes`. A code that is a number matches however that is spelt."""
    absent = cells.is_in(["", *codes])
    numbers = pl.Series(codes, dtype=pl.String).cast(pl.Float64, strict=False).drop_nulls().drop_nans()
    if len(numbers):
        absent |= cells.str.replace(r",(\d\d?)$", ".$1").cast(pl.Float64, strict=False).is_in(numbers.to_list())
    return cells.set(absent.fill_null(False), None)
