"""What a finished analysis offers, wherever it ran."""

from typing import Any, Protocol

from wilks_service.reports.plots.renderer import Picture
from wilks_service.reports.text.formats import Format


class Finished(Protocol):
    @property
    def fields(self) -> dict[str, Any]:
        """Those of its result."""

    def plots(self) -> list[str]: ...

    def plot(self, name: str, picture: Picture) -> bytes: ...

    def report(self, form: Format) -> str: ...

    def draws(self) -> str | None: ...
