"""The refusal for rows whose values a model cannot use."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.formula.tree import spell_number
from wilks_engine.phrases import counted
from wilks_schemas.problems import Code, Refusal


def faulty_rows(code: Code, demand: str, hint: str, values: Array, valid: Array, rows: Array) -> Refusal:
    """`demand` says what the values must be."""
    faulty = np.flatnonzero(~valid)
    value = spell_number(values[faulty[0]])
    verb = "does" if len(faulty) == 1 else "do"
    detail = f"{demand}, but {counted(len(faulty), 'row')} {verb} not (first: row {rows[faulty[0]] + 1}, {value})."
    return Refusal(code, detail, hint, value=value, rows=(rows[faulty] + 1).tolist())
