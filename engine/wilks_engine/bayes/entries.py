"""Samples each model and program of a request, all on the same rows."""

from dataclasses import dataclass

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.bayes.fitted import Prepared, Sampled, prepare, sample_model, sample_program
from wilks_engine.bayes.sampling import Sampler
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.model.binding import bind_request
from wilks_engine.model.rows import RowChoice
from wilks_engine.progress import Progress
from wilks_engine.table import Tables
from wilks_schemas.base import Notice
from wilks_schemas.posteriors import SamplingRequest, StanProgram
from wilks_schemas.problems import within


@dataclass(frozen=True)
class Entries:
    """The models and Stan programs of one request, with the dataset and the rows that they share."""

    request: SamplingRequest
    prepared: dict[str, Prepared]
    """Wilks's own models, by their fields."""
    source: tuple[Evaluator, Array] | None
    notices: list[Notice]

    def sample(self, sampler: Sampler, field: str, seed: int, progress: Progress) -> Sampled:
        """Samples the model or program at this field of the request."""
        if isinstance(entry := self.request.entries()[field], StanProgram):
            with within(field):
                return sample_program(sampler, entry, self.source, self.request.draws, seed, progress)
        return sample_model(sampler, self.prepared[field], self.request.draws, seed, progress)


def read_entries(request: SamplingRequest, tables: Tables) -> Entries:
    """Binds a request's models to the rows that all of them can use, and gives each its priors."""
    if request.located_models():
        models, notices = bind_request(request, tables["data"], keep_aliased=True)
        prepared = {model.field: prepare(model) for model in models}
        return Entries(request, prepared, (models[0].data, models[0].rows), notices)
    if "data" not in tables:
        return Entries(request, {}, None, [])
    data = Evaluator(tables["data"])
    rows, notices = RowChoice(data, request.subset).rows(None) if request.subset else (np.arange(data.table.rows), [])
    return Entries(request, {}, (data, rows), notices)
