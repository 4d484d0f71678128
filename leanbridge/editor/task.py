"""What every task from the editor works with."""

from dataclasses import dataclass
from typing import cast

from leanbridge.compiler.planning.options import PlanOptions, Scoring
from leanbridge.editor.messages import Settings
from leanbridge.lean.bridge.session import Session

_SPECIMEN_SCORINGS = {
    "Scoring.DefaultScore": "default",
    "Scoring.WorstLeafScore": "worst-leaf",
    "Scoring.DensityScore": "density",
}


@dataclass(frozen=True)
class Task:
    session: Session
    settings: Settings

    @property
    def plan_options(self) -> PlanOptions:
        settings = self.settings
        # `PlanOptions` refuses a name that is not a scoring.
        scoring = cast(Scoring, _SPECIMEN_SCORINGS.get(settings.score_type, settings.score_type))
        limit = settings.search_limit or PlanOptions.search_limit
        return PlanOptions(scoring, limit, several_outputs=settings.multi_output)
