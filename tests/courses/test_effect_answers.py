"""What car, emmeans and lmerTest print earns full marks on questions from terms and means."""

from pathlib import Path

import numpy as np
import pytest

from analysing import columns
from courses.test_marking import runner
from running_r import in_r
from support.school import question
from wilks_readers.sources import read_inline
from wilks_readers.spreadsheets import table_csv
from wilks_schemas.datasets import InlineData

RNG = np.random.default_rng(3)
A, B, SITE, X = RNG.integers(0, 4, 96), RNG.integers(0, 2, 96), RNG.integers(0, 8, 96), RNG.uniform(1, 5, 96).round(1)
MEAN = np.exp(1 + np.array([0, 0.2, 0.3, 1.4])[A] + 0.3 * B + 0.1 * X + RNG.normal(0, 0.3, 8)[SITE])
DATA = columns(
    a=np.array(["ash", "elm", "fir", "oak"])[A],
    b=np.array(["dry", "wet"])[B],
    site=[f"s{at}" for at in SITE],
    x=X,
    y=RNG.gamma(6, MEAN / 6).round(2),
    count=RNG.poisson(RNG.gamma(3, MEAN / 3)),
)
MODELS = {
    "gaussian": "y ~ a * b + a * x",
    "negbin": "glm.nb(count ~ a * b + a * x)",
    "quasipoisson": "glm(count ~ a * b + a * x, quasipoisson)",
    "gamma": 'glm(y ~ a * b + a * x, Gamma("log"))',
    "mixed": "y ~ a * b + a * x + (1 | site)",
}


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    file = tmp_path_factory.mktemp("effects") / "data.csv"
    file.write_text(table_csv(read_inline(InlineData(**DATA)).table))
    return in_r(Path(__file__).with_name("effect_students.R"), file)


def questions(kind):
    main, tested = {"model": MODELS[kind], "of": "a"}, ["df", "statistic", "p_value"]
    cells, limits, tests = main | {"by": "b"}, ["lower", "upper"], ["estimate", "se", "p_value"]
    found = [
        question("means", "means", "means", cells, columns=["estimate", "se", *limits]),
        question("mean", "means[elm | wet]", "means", cells),
        question("linked", "means[*].link_estimate", "means", main),
        question("pairs", "contrasts", "means", main, columns=[*tests, "statistic"]),
        question("p", "contrasts[ash - fir].p_value", "means", main),
        question("unadjusted", "contrasts[ash - fir].p_value", "means", main),
        question("within", "contrasts", "means", cells, columns=tests),
        question("control", "contrasts", "means", main | {"control": "ash"}, columns=[*tests, *limits]),
        question("along", "contrasts", "means", main | {"of": "x", "at": {"x": [1, 2, 4]}}, columns=tests),
        question("slopes", "means", "means", main | {"slope": "x"}, columns=["estimate", "se", *limits]),
    ]
    if kind == "mixed":
        additive, rows = {"model": "y ~ a + b + x + (1 | site)"}, ["a", "b", "x"]
        found.append(question("terms", "terms", "terms", additive, columns=[*tested, "residual_df"], rows=rows))
        found.append(question("random", "terms[(1 | site)].p_value", "terms", {"model": MODELS[kind]}))
    else:
        found.append(question("terms", "terms", "terms", {"model": MODELS[kind]}, columns=tested))
    if kind not in ("gaussian", "mixed"):
        found.append(question("ratios", "contrasts", "means", cells, columns=["ratio", "ratio_lower", "ratio_upper"]))
    return found


@pytest.mark.parametrize("kind", MODELS)
def test_each_packages_tables_are_right_and_an_unadjusted_p_value_is_not(printed, kind):
    assignment = runner(*(asked := questions(kind)), data=DATA)
    answers = {each["name"]: printed[kind][each["name"]] for each in asked}
    marks = {found.name: found for found in assignment.grade(assignment.key(), answers, None).questions}
    unadjusted = marks.pop("unadjusted")
    assert unadjusted.status == "incorrect" and (kind == "gamma" or unadjusted.slips == ["unadjusted"])
    assert not {name: (mark.feedback, answers[name]) for name, mark in marks.items() if mark.status != "correct"}
