"""Counterexamples kept in `.leanbridge/`, one file for each theorem, to be tried first the next
time.
"""

import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from leanbridge.files import content, write_atomically
from leanbridge.lean.bridge import Source
from leanbridge.lean.toolchain.cache import digest
from leanbridge.runtime.subjects import Conditions, Subject
from leanbridge.runtime.values import Input, Value, from_wire

FORMAT = 1


@dataclass(frozen=True)
class Saved:
    value: Value
    conditions: Conditions
    index: int
    """With `conditions`, the test that failed: the way back for values that cannot be read."""


class Store:
    def __init__(self, source: Source) -> None:
        root = source.project_root or source.real_path.parent
        self._folder = (
            root
            / ".leanbridge"
            / "counterexamples"
            / source.real_path.relative_to(root).with_suffix("")
        )
        self.notes: list[str] = []
        self._unreadable: set[Path] = set()

    def key(self) -> str:
        """Changes when a counterexample is saved or removed."""
        with suppress(OSError):
            return digest(*(path.read_bytes() for path in sorted(self._folder.glob("*.json"))))
        return ""

    def _path(self, subject: Subject) -> Path:
        # The digest keeps apart names that differ only in case, or in signs that a path cannot
        # hold.
        readable = re.sub(r"[^A-Za-z0-9_.]", "_", subject.name)[-80:]
        return self._folder / f"{readable}-{digest(subject.name)[:8]}.json"

    def load(self, subject: Subject) -> Saved | None:
        path = self._path(subject)
        try:
            if (saved := content(path)) is None:
                return None
            record = json.loads(saved.decode("utf-8-sig"))
            if record["format"] > FORMAT:
                raise ValueError("a newer leanbridge wrote it")
            numbers = (
                int(record["conditions"][name]) for name in ("seed", "size", "fuel", "ranks")
            )
            seed, size, fuel, ranks = numbers
            if min(size, fuel, ranks, int(record["test"])) < 0:
                raise ValueError("it holds a negative number")
            conditions = Conditions(
                seed, size, fuel, ranks, bool(record["conditions"]["uses_literals"])
            )
            return Saved(from_wire(record["value"]), conditions, int(record["test"]))
        except NotADirectoryError:
            return None
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            self._unreadable.add(path)
            self.notes.append(
                f"{path}:1:0: warning: this saved counterexample cannot be read, and is left "
                f"as it is: {error}"
            )
            return None

    def save(self, subject: Subject, input: Input, conditions: Conditions, index: int) -> None:
        record = {
            "format": FORMAT,
            "theorem": subject.name,
            "counterexample": subject.named(input),
            "value": input.value.wire,
            "conditions": asdict(conditions),
            "test": index,
        }
        path = self._path(subject)
        try:
            if self.load(subject) or path not in self._unreadable:
                write_atomically(path, json.dumps(record, ensure_ascii=False, indent=2) + "\n")
        except OSError as error:
            self.notes.append(
                f"warning: the counterexample could not be saved in {self._folder}: "
                f"{error.strerror}."
            )
