"""The commands about relations: the derived module, and the jobs that sample, list and check."""

lazy from leanbridge.analyses.relations.running import check

__all__ = ["check"]
