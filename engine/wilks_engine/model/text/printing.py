"""A whole model as lines of text, which read back as the same model; and names for models that were given none."""

from collections import Counter

from wilks_engine.formula.statements import Definition, Formula, parse_statements
from wilks_engine.formula.tree import Name, spell, spell_number
from wilks_engine.model.text.draft import COLUMN_OPTIONS, EXPRESSION_OPTIONS, Draft
from wilks_engine.model.text.lines import is_prior, main_line, read_draft
from wilks_schemas.models import Model


def lines_of(model: Model, *, priors: bool = True) -> list[str]:
    """Its own statements, the likelihood first, and then one for each thing that its JSON fields say."""
    lines = parse_statements(model.formula)
    main = main_line(lines, model.formula)
    first = str(main)
    if isinstance(main, Formula) and (model.family or model.link):
        link = f'(link = "{model.link}")' if model.link else ""
        first = f"glm({main}, family = {model.family or 'gaussian'}{link})"
    fields = Draft(model, read_draft(model).definitions)
    if not priors:
        lines = tuple(line for line in lines if not (isinstance(line, Formula) and is_prior(line.right)))
        fields.priors = {}
    return [first, *(str(line) for line in lines if line is not main), *_lines_of_fields(fields)]


def _lines_of_fields(fields: Draft) -> list[str]:
    lines, starts = [], []
    for label, given in fields.parameters.items():
        name = spell(Name(label))
        if "formula" in given or "link" in given:
            left = f"{given['link']}({name})" if "link" in given else name
            lines.append(f"{left} ~ {spell(given['formula']) if 'formula' in given else 1}")
        if "fixed" in given:
            lines.append(f"{name} <- {spell_number(given['fixed'])}")
        # With no options, the entry declares that the name is a parameter's, as open bounds do.
        if "lower" in given or "upper" in given or not given:
            ends = given or {"lower": -float("inf")}
            lower, upper = ([spell_number(ends[end])] if end in ends else [] for end in ("lower", "upper"))
            lines.append(" <= ".join([*lower, name, *upper]))
        starts += [f"{name} = {spell_number(given['start'])}"] if "start" in given else []
    lines += [f"{spell(Name(label))} ~ {' '.join(prior.split())}" for label, prior in fields.priors.items()]
    listed = (*COLUMN_OPTIONS, *EXPRESSION_OPTIONS)
    options = [f"{option} = {spell(fields.options[option])}" for option in listed if option in fields.options]
    options += [f"reml = {str(fields.options['reml']).upper()}"] if "reml" in fields.options else []
    return lines + [f"{name}({', '.join(parts)})" for name, parts in (("start", starts), ("options", options)) if parts]


def own_name(model: Model) -> str | None:
    """Its `name`, or the one that R's call is assigned to."""
    if model.name:
        return model.name
    main = main_line(parse_statements(model.formula), model.formula)
    return main.name.name if isinstance(main, Definition) else None


def plain_name(model: Model) -> str:
    """Its own name; or else its formula as it was typed, or the first of several statements."""
    lines = parse_statements(model.formula)
    return own_name(model) or (model.formula if len(lines) == 1 else str(main_line(lines, model.formula)))


def distinct_names(models: list[Model]) -> list[str]:
    """Models that would have one name are told apart by their family, or by the lines that they do not all share."""
    plain = list(map(plain_name, models))
    names, counts = list(plain), Counter(plain)
    for shared in (name for name, count in counts.items() if count > 1):
        alike = {at: model for at, model in enumerate(models) if plain[at] == shared and not own_name(model)}
        families = Counter(model.family for model in alike.values())
        lines = {at: lines_of(model)[1:] for at, model in alike.items()}
        for at, model in alike.items():
            own = [line for line in lines[at] if not all(line in others for others in lines.values())]
            own = [] if families[model.family] == 1 < len(families) and model.family else own
            kind: list[str] = [model.family] if model.family and len(families) > 1 else []
            kind += [f"{model.link} link"] if model.link and len({other.link for other in alike.values()}) > 1 else []
            if own and not kind and len(counts) == 1:
                names[at] = "; ".join(own)
            elif own or kind:
                names[at] = f"{shared} ({'; '.join([*kind, *own])})"
    counts = Counter(names)
    return [
        f"{name} ({at})" if counts[name] > 1 and not own_name(model) else name
        for at, (name, model) in enumerate(zip(names, models, strict=True), 1)
    ]
