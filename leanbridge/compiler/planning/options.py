"""What a user can choose about planning."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from leanbridge.errors import InputError
from leanbridge.limits import MAX_WEIGHT

Scoring = Literal["default", "worst-leaf", "density"]


@dataclass(frozen=True)
class PlanOptions:
    scoring: Scoring = "default"
    """How to rank the orders of a rule's premises."""
    search_limit: int = 300
    """How many partial orders to try for one rule before taking the best so far."""
    weights: Mapping[str, int] = field(default_factory=dict)
    """How often a generator tries a rule first, by the rule's full name. The default is 1."""
    data_instances: bool = True
    """Give every data type the instances that it lacks, and not only those that the specs need."""
    several_outputs: bool = True
    """Let one step produce several arguments of a premise."""

    def __post_init__(self) -> None:
        if self.scoring not in get_args(Scoring):
            raise InputError(f"the scoring must be one of {', '.join(get_args(Scoring))}.")
        for rule, weight in self.weights.items():
            if not 0 <= weight <= MAX_WEIGHT:
                raise InputError(f"the weight of `{rule}` must be between 0 and {MAX_WEIGHT}.")
