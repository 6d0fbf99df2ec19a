"""Requests that several tests read, and ways to look into a plot."""

import json
from importlib.resources import files
from xml.etree import ElementTree

EXAMPLES = json.loads(files("wilks_service.api").joinpath("example_requests.json").read_text())
FIR = "cones ~ dnbinom(mu = a * dbh^b, size = k)"
POISSON = "cones ~ dpois(lambda = a * dbh^b)"
ODD = '=1+1 <img src=x onerror=alert(1)> |*a*[b](c) "\'\\ {{7*7}} )" $HOME'
"""Text with a meaning in a spreadsheet, HTML, Markdown, a Vega expression, a template, R and a shell."""


def odd_comparison():
    columns = {"y": [1, 3, 2, 6, 5, 9, 7, 12], 'a.b[0]"': list(range(8)), "g": ["__proto__", f"{ODD}\x07"] * 4}
    models = [{"name": ODD, "formula": 'y ~ `a.b[0]"` + g'}, {"name": "constructor", "formula": "y ~ g"}]
    return {"data": {"columns": columns}, "models": models}


def layers(spec):
    if "mark" in spec:
        return [spec]
    return [
        found
        for key in ("layer", "concat", "hconcat", "vconcat")
        for part in spec.get(key, [])
        for found in layers(part)
    ]


def values(spec, mark):
    """The rows of each layer that has this kind of mark."""
    kinds = [(part["mark"] if isinstance(part["mark"], str) else part["mark"]["type"], part) for part in layers(spec)]
    return [part["data"]["values"] for kind, part in kinds if kind == mark]


def words(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


SLOW_TO_REFIT = "glmer.nb(count ~ spp + mined + (1 | site))"
"""Of the salamanders. Its bootstrap outlasts any test."""
