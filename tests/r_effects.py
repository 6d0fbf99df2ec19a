"""The study of `engine/effects/r_effects.R`, with R's answers."""

import json
from pathlib import Path

import numpy as np

IN_R = json.loads((Path(__file__).parent / "engine/effects/r_effects.json").read_text())
STUDY = {"columns": IN_R["columns"]}
COLUMNS = {name: np.array(values) for name, values in IN_R["columns"].items()}


def figures(rows, *fields):
    """As an array, with NaN for null."""
    return np.array([[getattr(row, field) for field in fields] for row in rows], float)
