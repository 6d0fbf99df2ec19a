"""The evidence for each term of a model."""

from wilks_engine.phrases import listed
from wilks_schemas.terms import TermsResult
from wilks_service.reports.context import ReportContext
from wilks_service.reports.plots import grammar as g
from wilks_service.reports.plots.grammar import NothingToDraw, Spec
from wilks_service.reports.text.sections import shown

_LEAST_P = 1e-6
_STEP = 26


def tests(context: ReportContext) -> Spec:
    result: TermsResult = context.result
    tested = [row for row in result.terms if row.p_value is not None]
    if not (rows := tested[: g.MOST_ROWS]):
        raise NothingToDraw("No term has a test.")
    y = g.names((row.name for row in rows), None)
    ticks = {"values": [1, 0.05, 1e-3, _LEAST_P], "format": "~g"}
    x = g.number("x", "p-value", ticks, type="log", domain=[_LEAST_P, 1], reverse=True)
    p_values = [
        {"name": row.name, "x": max(row.p_value or 0, _LEAST_P), "base": 1, "text": shown("p_value", row.p_value)}
        for row in rows
    ]
    charts = [g.chart([g.guide("x", x, 0.05), *_stems(p_values, x, y)], 220, _STEP * len(rows))]
    changes = [
        {"name": row.name, "x": row.delta_aic, "base": 0, "text": f"{row.delta_aic:z,.1f}"}
        for row in rows
        if row.delta_aic is not None
    ]
    if changes:
        x = g.number("x", "Rise in AIC without the term", {"tickCount": 4}, zero=True)
        layers = [g.guide("x", x, 0, dashed=False), *_stems(changes, x, y | {"axis": None})]
        charts.append(g.chart(layers, 170, _STEP * len(rows)))
    untested = [row.name for row in result.terms if row.p_value is None]
    return g.titled(
        {"hconcat": charts},
        "Tests of terms",
        "The dashed line is at 0.05. A small p-value need not mean a large effect.",
        f"No test: {listed(untested, 3)}." * bool(untested),
        g.first(len(rows), len(tested), "terms"),
    )


def _stems(values: list[Spec], x: Spec, y: Spec) -> list[Spec]:
    return [
        g.layer(g.mark("rule", g.BLUE), values, x=x, x2=g.field("base"), y=y),
        g.layer(g.mark("circle", g.BLUE, size=80, opacity=1), values, x=x, y=y),
        g.layer(g.mark("text", align="left", dx=8), values, x=x, y=y, text=g.field("text")),
    ]
