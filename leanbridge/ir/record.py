"""The base of everything that is exchanged with Lean as JSON."""

from msgspec import Struct


class Record(Struct, frozen=True, forbid_unknown_fields=True, rename="camel"):
    """Decoding fails on an unknown field, and on a missing one that has no default.

    So give a default only to a field that Lean may leave out. In JSON `is_module` is `isModule`.
    """


class Case(Record, frozen=True, tag_field="tag", tag=lambda name: name[0].lower() + name[1:]):
    """One constructor of a Lean `inductive`: `OtherHeader` stands for `| otherHeader`."""
