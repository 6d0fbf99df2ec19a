"""What every result can do, beside holding its fields."""

import io
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import PrivateAttr

from wilks.frames import Source
from wilks.jobs import Finished
from wilks.messages import in_python, refusals_as_errors
from wilks_engine.phrases import suggestion
from wilks_schemas.base import Result
from wilks_schemas.problems import Refusal
from wilks_service.reports.plots.renderer import Picture
from wilks_service.reports.text.formats import SUFFIXES
from wilks_service.reports.text.html import tables_html
from wilks_service.reports.text.spreadsheet import result_rows
from wilks_service.reports.text.text import result_text

if TYPE_CHECKING:
    import pandas
    import polars

_PICTURES: dict[str, Picture] = {".svg": "svg", ".png": "png"}


@dataclass(frozen=True)
class Origin:
    """How a result was made."""

    job: Finished
    selected: bool
    """Whether terms were chosen or shrunk, so that the model as written is not what it describes."""
    fields: dict[str, Any]
    sources: dict[str, Source]


@dataclass(frozen=True)
class Plot:
    """A notebook shows it."""

    name: str
    _job: Finished

    @cached_property
    def svg(self) -> str:
        return self._drawn("svg").decode()

    def save(self, path: str | PathLike[str]) -> None:
        """As SVG or PNG, by the file's suffix."""
        Path(path).write_bytes(self._drawn(_by_suffix(Path(path), _PICTURES)))

    def _drawn(self, picture: Picture) -> bytes:
        with refusals_as_errors():
            return self._job.plot(self.name, picture)

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<Plot {self.name}>"


class Shown(Result):
    """It prints as tables, and a notebook shows them."""

    _origin: Origin | None = PrivateAttr(None)

    def to_pandas(self, table: str | None = None) -> "pandas.DataFrame":
        """The main table, or the one that a field of this name holds."""
        import pandas

        with refusals_as_errors():
            columns, rows = result_rows(self, table)
        return pandas.DataFrame(rows, columns=columns).infer_objects()

    def to_polars(self, table: str | None = None) -> "polars.DataFrame":
        """As `to_pandas`."""
        import polars

        with refusals_as_errors():
            columns, rows = result_rows(self, table)
        return polars.DataFrame(rows, columns, orient="row", infer_schema_length=None)

    @property
    def plots(self) -> list[str]:
        """The names that `plot` takes."""
        return self._job.plots()

    def plot(self, name: str | None = None) -> Plot:
        """One of `plots`; unless named, the first."""
        with refusals_as_errors():
            if (chosen := name or next(iter(self.plots), "")) not in self.plots:
                raise Refusal("not_found", f"The result has no plot `{chosen}`.", suggestion(chosen, self.plots)[0])
        return Plot(chosen, self._job)

    def save_report(self, path: str | PathLike[str]) -> None:
        """In the format of the file's suffix: .html, .md, .txt, .csv or .json."""
        with refusals_as_errors():
            Path(path).write_text(self._job.report(_by_suffix(Path(path), SUFFIXES)), encoding="utf-8", newline="")

    @property
    def _job(self) -> Finished:
        if self._origin is None:
            raise ValueError("A result that was pickled keeps only its figures. Run the analysis again for more.")
        return self._origin.job

    def __getstate__(self) -> dict[Any, Any]:
        return super().__getstate__() | {"__pydantic_private__": {"_origin": None}}

    def __str__(self) -> str:
        return in_python(result_text(self)).rstrip()

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return in_python(tables_html(self))


class WithDraws(Shown):
    def draws(self) -> "pandas.DataFrame":
        """A row for each draw from the posterior."""
        import pandas

        with refusals_as_errors():
            return pandas.read_csv(io.StringIO(self._job.draws()))


def _by_suffix(file: Path, kinds: dict[str, Any]) -> Any:
    if file.suffix.lower() not in kinds:
        raise ValueError(f"The file's name must end in one of {', '.join(kinds)}.")
    return kinds[file.suffix.lower()]
