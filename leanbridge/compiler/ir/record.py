"""The base of everything that is exchanged with Lean as JSON."""

from operator import attrgetter
from typing import ClassVar

from msgspec import Struct

NameParts = tuple[str | int, ...]
"""A Lean name as its components. Unlike its text, these also identify a private name."""


class Record(Struct, frozen=True, forbid_unknown_fields=True, rename="camel"):
    """Decoding fails on an unknown field, and on a missing one that has no default.

    So give a default only to a field that Lean may leave out. In JSON `is_module` is `isModule`.
    Use `copy.replace` on a record: `dataclasses.replace` fails, though mypy accepts it.
    """


class Case(Record, frozen=True, tag_field="tag", tag=lambda name: name[0].lower() + name[1:]):
    """One constructor of a Lean `inductive`: `OtherHeader` stands for `| otherHeader`."""


class Keyed(Record, frozen=True, array_like=True):
    """Equal to another of its class with the same `key`, whatever their other fields hold.

    In JSON it is an array of its fields in order, since these make up most of a reply.
    """

    key: ClassVar[property]
    __ne__ = object.__ne__  # That of `Struct` would compare all fields.

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


def key_of(*fields: str) -> property:
    return property(attrgetter(*fields))
