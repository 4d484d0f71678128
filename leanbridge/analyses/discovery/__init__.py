"""Finding the laws that an implementation obeys, and adding theorems to a file."""

lazy from leanbridge.analyses.discovery.additions import Reading, append, block, read_theorems
lazy from leanbridge.analyses.discovery.probing import Prober
lazy from leanbridge.analyses.discovery.run import Wishes, discover
lazy from leanbridge.analyses.discovery.setting import default_targets
lazy from leanbridge.analyses.discovery.vocabulary import read_vocabulary

__all__ = [
    "Prober",
    "Reading",
    "Wishes",
    "append",
    "block",
    "default_targets",
    "discover",
    "read_theorems",
    "read_vocabulary",
]
