"""A task from the editor, with the options that are set there, and what comes of it."""

from dataclasses import dataclass, field
from typing import Any

from leanbridge.bridge.session import Session
from leanbridge.derive.options import PlanOptions, Scoring

_SPECIMEN_SCORINGS: dict[str, Scoring] = {
    "Scoring.DefaultScore": "default",
    "Scoring.WorstLeafScore": "worst-leaf",
    "Scoring.DensityScore": "density",
}


@dataclass(frozen=True)
class Task:
    session: Session
    fields: dict[str, Any]

    def option(self, name: str, default: Any = None) -> Any:
        return self.fields["options"].get(name, default)

    @property
    def plan_options(self) -> PlanOptions:
        named = self.option("scoreType", PlanOptions.scoring)
        limit = self.option("searchLimit") or PlanOptions.search_limit
        scoring = _SPECIMEN_SCORINGS.get(named, named)
        return PlanOptions(scoring, limit, several_outputs=self.option("multiOutput", True))


@dataclass(frozen=True)
class Remark:
    severity: str
    text: str
    position: dict[str, int] | None = None
    """Its line and column, if it is not about the command."""


@dataclass(frozen=True)
class Outcome:
    remarks: list[Remark] = field(default_factory=list)
    plan: list[dict[str, Any]] | None = None
    """For the widget. With None, nothing that was elaborated is kept."""
