"""Reads R's own calls, such as `glm(y ~ x, family = poisson)`, as the model that each fits in R. None is run."""

from collections.abc import Callable
from typing import NamedTuple, get_args

from wilks_engine.distributions.families import FAMILIES
from wilks_engine.formula.functions import flag, match_arguments
from wilks_engine.formula.tree import Call, Constant, Name, Tree, call, is_call, replaced, spell, walk
from wilks_engine.model.text.draft import Draft
from wilks_engine.phrases import quoted, suggestion
from wilks_schemas.models import LinkName

_LINKS = {name: name for name in get_args(LinkName)} | {"qlogis": "logit", "qnorm": "probit", "logistic": "logit"}
_FAMILIES = {name: name for name in FAMILIES} | {
    **{"nbinom2": "negbin", "truncated_nbinom2": "truncated_negbin", "inverse.gaussian": "inverse_gaussian"},
    **{"beta_family": "beta", "t_family": "student", "zigamma": "gamma"},
}
_WITH_ZEROS = {"truncated_poisson": "hurdle_poisson", "truncated_negbin": "hurdle_negbin", "gamma": "hurdle_gamma"}
_WITH_ZEROS |= {"poisson": "zipoisson", "negbin": "zinegbin", "binomial": "zibinomial"}
_NO_EFFECT = ("data", "control", "trace", "verbose", "x", "y", "model", "qr", "Hess", "init.theta", "maxit", "EM")
"""They say where the data are, how to search, or what to keep."""
_INSTEAD = {
    "subset": "Give the request a `subset`, which applies to all its models.",
    "contrasts": "Wilks uses treatment contrasts. To change the reference level, write `relevel`.",
    "nAGQ": 'Wilks adds nodes until the integral settles. For `nAGQ = 1`, give `integration = "laplace"`.',
}

Given = dict[str, Tree]


class _Function(NamedTuple):
    order: tuple[str, ...]
    """R's, as far as arguments are given without names."""
    read: Callable[[Draft, Given, Call], None]
    """It takes out each argument that it honours."""


def read_r_call(draft: Draft, tree: Call) -> None:
    """Any argument that would change R's answer is honoured or refused."""
    if tree.function not in R_FUNCTIONS:
        hint = f"It reads {quoted(R_FUNCTIONS, 30)}."
        choices = suggestion(tree.function, R_FUNCTIONS)[1]
        raise tree.span.refusal("unknown_function", f"Wilks cannot read a call of `{tree.function}`.", hint, choices)
    order, read = R_FUNCTIONS[tree.function]
    given = match_arguments(tree, list(dict.fromkeys([*order, *filter(None, tree.keywords)])), 1)
    if not is_call(formula := given.pop(order[0]), "~") or len(formula.arguments) != 2:
        raise formula.span.refusal("invalid_model", "The formula must be written out here.", "Write `y ~ x`.")
    draft.formula = formula.arguments[0], formula.arguments[1]
    if (data := given.get("data")) and any(is_call(node, "subset", "filter", "head", "tail") for node in walk(data)):
        raise data.span.refusal("invalid_model", "`data` is ignored, so it cannot choose rows.", _INSTEAD["subset"])
    if spell(given.get("na.action", Name(""))).strip('"') in ("na.omit", "na.exclude", "na.fail"):
        del given["na.action"]
    if (offset := given.pop("offset", None)) is not None:
        draft.formula = draft.formula[0], _in_first_part(draft.formula[1], Call("offset", (offset,), (None,)))
    read(draft, given, tree)
    for name, value in given.items():
        if name not in _NO_EFFECT and value != Name("NULL"):
            detail = f"Wilks cannot honour `{name} = {spell(value)}` in `{tree.function}`."
            raise value.span.refusal("invalid_model", detail, _INSTEAD.get(name, "Leave it out."))


def read_starts(draft: Draft, tree: Tree, option: str = "start") -> None:
    """`list(a = 1, b = 2)`, or the same in a call of any other name."""
    if not isinstance(tree, Call) or not tree.keywords or not all(tree.keywords):
        raise tree.span.refusal("invalid_model", "Each value needs the name of its parameter.", "Write `a = 1`.")
    for name, value in zip(tree.keywords, tree.arguments, strict=True):
        if not draft.definitions.is_number(value):
            raise value.span.refusal("invalid_model", f"`{spell(value)}` must be a number.", "Wilks needs no starts.")
        if abs(number := draft.definitions.number(value)) < float("inf") or option not in ("lower", "upper"):
            draft.set_parameter(str(name), option, number, value.span)


def read_submodel(draft: Draft, left: Tree, terms: Tree) -> None:
    """`a ~ terms`, or `log(a) ~ terms` with any link."""
    name, link = left, None
    if isinstance(left, Call) and left.function in _LINKS and len(left.arguments) == 1:
        name, link = left.arguments[0], _LINKS[left.function]
    elif is_call(left, "/") and left.arguments[0] == Constant(1.0):
        name, link = left.arguments[1], "inverse"
    if not isinstance(name.arguments[0] if is_call(name, "(") else name, Name):
        hint = f"Write a parameter, alone or in one of {quoted(get_args(LinkName)[1:-1])}."
        raise left.span.refusal("invalid_model", f"`{spell(left)}` cannot have a submodel.", hint)
    label = name.name if isinstance(name, Name) else spell(name)
    draft.set_parameter(label, "formula", terms, name.span)
    if link:
        draft.set_parameter(label, "link", link, left.span)


def _in_first_part(terms: Tree, added: Tree) -> Tree:
    if is_call(terms, "|"):
        return Call("|", (call("+", terms.arguments[0], added), terms.arguments[1]), (), terms.span)
    return call("+", terms, added)


def _choice(tree: Tree, known: dict[str, str], what: str) -> str:
    """A name or a quoted word, in any letter case, as Wilks calls it."""
    word = tree.function if isinstance(tree, Call) else spell(tree).strip('"')
    word = "1/mu^2" if spell(tree) == "1/mu^2" else word
    if word.lower() not in known:
        raise tree.span.refusal("invalid_model", f"Wilks has no {what} `{word}` here.", *suggestion(word, known))
    return known[word.lower()]


def _set_link(draft: Draft, link: Tree | None) -> None:
    if link is not None:
        draft.set_option("link", _choice(link, _LINKS, "link"), link.span)


def _set_family(draft: Draft, given: Given, tree: Call, family: str) -> None:
    """R's `weights` are precisions where there is a dispersion, a binomial's totals, and otherwise frequencies."""
    draft.set_option("family", family, tree.span)
    if (weights := given.pop("weights", Name("NULL"))) != Name("NULL"):
        distribution = FAMILIES[family].statement.distribution  # type: ignore[index]
        option = "trials" if distribution.has_trials else "frequencies"
        if tree.function in ("lm", "glm", "lmer", "glmer") and distribution.precision_power and option != "trials":
            option = "precisions"
        draft.set_option(option, weights, weights.span)


def _family(draft: Draft, given: Given) -> str:
    written = given.pop("family", Name("gaussian"))
    if isinstance(written, Call):
        _set_link(draft, match_arguments(written, ("link",)).get("link"))
    return _choice(written, _FAMILIES, "family")


def _glm(draft: Draft, given: Given, tree: Call) -> None:
    if isinstance(nodes := given.get("nAGQ"), Constant) and isinstance(nodes.value, float) and nodes.value > 1:
        del given["nAGQ"]
    given.pop("start", None)
    _set_family(draft, given, tree, _family(draft, given))


def _of_family(family: str, link: str = "") -> Callable[[Draft, Given, Call], None]:
    """For a function of one family, which may have an argument for its link."""

    def read(draft: Draft, given: Given, tree: Call) -> None:
        _set_link(draft, given.pop(link, None))
        _set_family(draft, given, tree, family)

    return read


def _lmer(draft: Draft, given: Given, tree: Call) -> None:
    _set_family(draft, given, tree, "gaussian")
    draft.set_option("reml", flag(given.pop("REML", Constant(True))), tree.span)


def _one_sided(tree: Tree) -> Tree:
    if not is_call(tree, "~"):
        raise tree.span.refusal("invalid_model", "This must be a formula.", "Write `~ terms`.")
    return tree.arguments[-1]


def _glmmtmb(draft: Draft, given: Given, tree: Call) -> None:
    assert draft.formula
    family, zeros = _family(draft, given), given.pop("ziformula", None) or given.pop("zi", call("~", 0))
    if family == "lognormal":
        hint = "Write `dlnorm` out, or fit `log(y)`."
        raise tree.span.refusal("invalid_model", "glmmTMB's lognormal has other parameters than Wilks's.", hint)
    if (spread := given.pop("dispformula", None) or given.pop("disp", None)) and spell(_one_sided(spread)) != "1":
        if not (others := FAMILIES[family].others):  # type: ignore[index]
            raise spread.span.refusal("invalid_model", f"The family `{family}` has no dispersion.", "Leave it out.")
        draft.set_parameter(others[0], "formula", _one_sided(spread), spread.span)
    if spell(terms := _one_sided(zeros)) != "0":
        terms = _without_offsets(draft.formula[1]) if terms == Name(".") else terms
        draft.set_parameter("zprob", "formula", terms, zeros.span)
        draft.options["inflated"] = family not in _WITH_ZEROS
        family = _WITH_ZEROS.get(family, family)
    _set_family(draft, given, tree, family)
    if flag(given.pop("REML", Constant(False))):
        draft.set_option("reml", True, tree.span)


def _without_offsets(terms: Tree) -> Tree:
    return replaced(terms, lambda part: Call("offset", (Constant(0.0),)) if is_call(part, "offset") else None)


def _two_parts(draft: Draft, given: Given, tree: Call) -> None:
    """pscl gives both parts the same terms unless a bar parts them. Its hurdle models the chance of no zero."""
    assert draft.formula
    (response, terms), hurdle = draft.formula, tree.function == "hurdle"
    counts, zeros = terms.arguments if is_call(terms, "|") else (terms, _written_terms(tree))
    if hurdle:
        zeros = replaced(zeros, lambda t: call("offset", call("-", *t.arguments)) if is_call(t, "offset") else None)
        _choice(given.pop("zero.dist", Name("binomial")), {"binomial": ""}, "`zero.dist`")
    draft.formula = response, counts
    draft.set_parameter("zprob", "formula", zeros, tree.span)
    links = {name: name for name in ("logit", "probit", "cauchit", *(() if hurdle else ("cloglog", "log")))}
    draft.set_parameter("zprob", "link", _choice(given.pop("link", Name("logit")), links, "link"), tree.span)
    base = _choice(given.pop("dist", Name("poisson")), {n: n for n in ("poisson", "negbin", "geometric")}, "`dist`")
    if base == "geometric":
        draft.set_parameter("theta", "fixed", 1.0, tree.span)
    _set_family(draft, given, tree, ("hurdle_" if hurdle else "zi") + base.replace("geometric", "negbin"))


def _written_terms(tree: Call) -> Tree:
    return next(argument for argument in tree.arguments if is_call(argument, "~")).arguments[-1]


def _survreg(draft: Draft, given: Given, tree: Call) -> None:
    known = {name: name for name in ("weibull", "exponential", "gaussian", "lognormal")}
    _set_family(draft, given, tree, _choice(given.pop("dist", Name("weibull")), known, "`dist`"))


def _mle2(draft: Draft, given: Given, tree: Call) -> None:
    for option in [name for name in ("start", "lower", "upper", "fixed") if name in given]:
        read_starts(draft, given.pop(option), option)
    submodels = given.pop("parameters", Call("list", ()))
    for formula in submodels.arguments if is_call(submodels, "list", "c") else [submodels]:
        terms = _one_sided(formula)
        read_submodel(draft, formula.arguments[0], terms)  # type: ignore[union-attr]
    for search in ("method", "optimizer", "algorithm"):
        given.pop(search, None)


def _nls(draft: Draft, given: Given, tree: Call) -> None:
    assert draft.formula
    draft.formula = draft.formula[0], Call("dnorm", (draft.formula[1], Name("sigma")), ("mean", "sd"), tree.span)
    if (weights := given.pop("weights", None)) is not None:
        draft.set_option("precisions", weights, weights.span)
    _mle2(draft, given, tree)


R_FUNCTIONS = {
    "lm": _Function(("formula", "data", "subset", "weights"), _of_family("gaussian")),
    "glm": _Function(("formula", "family", "data", "weights", "subset"), _glm),
    "glm.nb": _Function(("formula", "data", "weights", "subset"), _of_family("negbin", "link")),
    "lmer": _Function(("formula", "data", "REML"), _lmer),
    "glmer": _Function(("formula", "data", "family"), _glm),
    "glmer.nb": _Function(("formula", "data"), _of_family("negbin")),
    "glmmTMB": _Function(("formula", "data", "family", "ziformula", "dispformula", "weights"), _glmmtmb),
    "zeroinfl": _Function(("formula", "data", "subset"), _two_parts),
    "hurdle": _Function(("formula", "data", "subset"), _two_parts),
    "clm": _Function(("formula", "scale", "nominal", "data", "weights"), _of_family("ordinal", "link")),
    "clmm": _Function(("formula", "data", "weights"), _of_family("ordinal", "link")),
    "polr": _Function(("formula", "data", "weights"), _of_family("ordinal", "method")),
    "multinom": _Function(("formula", "data", "weights"), _of_family("multinomial")),
    "survreg": _Function(("formula", "data", "weights", "subset"), _survreg),
    "nls": _Function(("formula", "data", "start"), _nls),
    "mle2": _Function(("minuslogl", "start", "method"), _mle2),
}
