"""Derives the natural modes of relations that other people wrote, and tallies what is skipped."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass, field
from pathlib import Path

from leanbridge.analyses.relations.generated import Request
from leanbridge.analyses.relations.module import Made, make_module
from leanbridge.analyses.relations.results import Skipped
from leanbridge.compiler.ir.model import Declaration, Extract, Position
from leanbridge.errors import InputError, TimeLimitError
from leanbridge.lean.bridge import Source
from leanbridge.lean.bridge.questions import Relations, Spec
from leanbridge.lean.bridge.session import Session
from leanbridge.lean.toolchain.discovery import require_toolchain

SLOW_SECONDS = 20
BATCH = 12
SORTS = ("inductive", "structure", "definition")

# Prints a line for each of the library's relations that has a data argument.
CENSUS = """
import Lean
import Std
open Lean Meta

run_meta do
  let env ← getEnv
  for module in env.header.moduleNames, data in env.header.moduleData do
    unless module.getRoot == `Init || module.getRoot == `Std do continue
    for constant in data.constants do
      let .inductInfo info := constant | continue
      -- Lean adds a `below` to each recursive relation, for structural recursion.
      if info.name.getString!.startsWith "below" then continue
      let onData ← forallTelescopeReducing info.type fun args result =>
        pure result.isProp <&&> args.anyM fun arg => do
          if ← isTypeFormer arg <||> isProof arg then return false
          return !(← arg.fvarId!.getBinderInfo).isInstImplicit
      unless onData do continue
      let sort :=
        if isClass env info.name then "class"
        else if isPrivateName info.name then "private"
        else if isStructure env info.name then "structure" else "inductive"
      -- As for a file's own relations, type parameters range over `Type`.
      let levels := info.levelParams.map fun level =>
        if (info.type.find? (· == .sort (.param level))).isSome then "1" else "0"
      let universes := if levels.isEmpty then "" else ".{" ++ ", ".intercalate levels ++ "}"
      IO.println (toJson [module.getRoot.toString, sort, s!"{info.name}{universes}"]).compress
"""


class Survey(Session):
    """A session that counts `imported`, if there are any, as the file's own relations."""

    imported: Sequence[str] = ()
    outline: Sequence[Declaration] = ()

    def relations(self, question: Relations) -> Extract:
        if not self.imported:
            extract = super().relations(question)
            self.outline = extract.outline
            return extract
        specs = [Spec(f"@{name}", None, produces=False) for name in self.imported]
        extract = super().relations(Relations(specs))

        def unwrapped(id: int) -> int:
            """The relation itself, where the spec became a rule that only calls it."""
            relation = extract.relations[id]
            rules = relation.rules if relation.kind == "spec" else ()
            calls = [p.atom for rule in rules for p in rule.premises if p.atom]
            return calls[0].relation if len(calls) == 1 else id

        self.outline = [
            Declaration("relation", name, None, "", unwrapped(goal.relation))
            for name, goal in zip(self.imported, extract.goals, strict=True)
        ]
        return replace(extract, goals=[], outline=self.outline)

    def sorts(self) -> dict[str, str]:
        """The keyword that declares each relation of the last run."""
        lines = self.source.read().split("\n")

        def sort(position: Position) -> str:
            before = lines[position.line - 1][: position.column].split()
            keyword = before[-1] if before else "inductive"
            return keyword if keyword in SORTS else "definition"

        return {d.name: sort(d.position) for d in self.outline if d.position}


@dataclass
class Tally:
    relations: Counter[tuple[str, str]] = field(default_factory=Counter)
    complete: Counter[tuple[str, str]] = field(default_factory=Counter)
    usable: Counter[tuple[str, str]] = field(default_factory=Counter)
    reasons: dict[str, dict[str, Skipped]] = field(default_factory=lambda: defaultdict(dict))
    incidents: list[str] = field(default_factory=list)
    failed: bool = False

    def record(self, source: str, sorts: dict[str, str], made: Made) -> None:
        for name, sort in sorts.items():
            kinds = {entry.kind for entry in made.derived if entry.relation == name}
            self.relations[source, sort] += 1
            self.complete[source, sort] += all(s.relation != name for s in made.skipped)
            self.usable[source, sort] += bool(kinds & {"checker", "generator"})
        for skipped in made.skipped:
            self.reasons[reason_kind(skipped.reason)].setdefault(
                f"{source}: {skipped.relation}", skipped
            )

    def attempt(self, session: Survey, label: str, *, final: bool = True) -> Made | None:
        """One `derive`, past the cache of results. Only a `final` failure is an incident."""
        start = time.monotonic()
        try:
            made = make_module(session, Request(natural=True), explain=False)
        except Exception as error:
            session.close()
            if final:
                self.failed = True
                self.incidents.append(f"{label}: {described(error)}")
            return None
        seconds = time.monotonic() - start
        print(f"{seconds:6.1f} s  {label}", file=sys.stderr)
        if seconds > SLOW_SECONDS:
            self.incidents.append(f"{label}: slow, {seconds:.0f} s")
        return made

    def show(self, *, verbose: bool) -> None:
        def row(source: str, sort: str, keys: list[tuple[str, str]]) -> None:
            total, complete, usable = (
                sum(counter[key] for key in keys)
                for counter in (self.relations, self.complete, self.usable)
            )
            print(
                f"{source:<28}{sort:<12}{total:>9}"
                f"{complete:>7}{complete / total:>5.0%}{usable:>17}{usable / total:>5.0%}"
            )

        print(f"{'source':<28}{'declared as':<12}relations   all modes  checker or generator")
        for key in sorted(self.relations):
            row(*key, [key])
        for sort in SORTS:
            if keys := [key for key in self.relations if key[1] == sort]:
                row("total", sort, keys)
        print("\nDeclarations with something skipped, by reason")
        for kind, cases in sorted(self.reasons.items(), key=lambda item: -len(item[1])):
            print(f"{len(cases):>5}  {kind}")
            for name, skipped in cases.items() if verbose else ():
                print(f"         {name}: {skipped.kind} {skipped.spec}: {skipped.reason}")
        print("\nCrashes, time-outs and slow runs:", *self.incidents or ["none"], sep="\n  ")


def reason_kind(reason: str) -> str:
    """A reason without its place, its remedy and the terms that it quotes."""
    text = re.sub(r"`[^`]*`", "_", " ".join(reason.split()))
    text = re.sub(r"^[^:]*_: ", "", text)
    text = re.sub(r"(Lean rejected the code derived for it: \S+ \S+).*", r"\1", text)
    return text.partition(". ")[0].rstrip(".")[:110]


def described(error: Exception) -> str:
    if isinstance(error, TimeLimitError):
        return f"time-out: {error}"
    if isinstance(error, InputError):
        return f"refused: {str(error)[:400]}"
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"CRASH at {Path(frame.filename).name}:{frame.lineno}: {repr(error)[:400]}"


def survey_library(tally: Tally, folder: Path, time_limit: float) -> None:
    census, path = folder / "Census.lean", folder / "Library.lean"
    census.write_text(CENSUS, encoding="utf-8")
    path.write_text("import Std\n", encoding="utf-8")
    lean = require_toolchain(folder).program("lean")
    listing = subprocess.run([lean, census], capture_output=True, encoding="utf-8", check=True)
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for source, sort, name in map(json.loads, listing.stdout.splitlines()):
        groups[source, sort].append(name)
    session = Survey(Source.locate(path), time_limit, None)

    def derive(source: str, sort: str, names: list[str]) -> None:
        session.imported = names
        label = names[0] if len(names) == 1 else f"{len(names)} from {names[0]} to {names[-1]}"
        if made := tally.attempt(session, label, final=len(names) == 1):
            tally.record(source, dict.fromkeys(names, sort), made)
        elif len(names) == 1:
            tally.relations[source, sort] += 1
        else:
            for name in names:
                derive(source, sort, [name])

    try:
        for (source, sort), names in sorted(groups.items()):
            if sort not in SORTS:
                print(f"{source}: left out as {sort}: {len(names)}")
                continue
            for start in range(0, len(names), BATCH):
                derive(source, sort, names[start : start + BATCH])
    finally:
        session.close()


def survey_file(tally: Tally, path: Path, folder: Path, time_limit: float) -> None:
    copy = Path(shutil.copy(path, tempfile.mkdtemp(dir=folder)))
    session, source = Survey(Source.locate(copy), time_limit, None), path.resolve().parent.name
    try:
        if made := tally.attempt(session, str(path)):
            tally.record(source, session.sorts(), made)
        else:
            tally.relations.update((source, sort) for sort in session.sorts().values())
    finally:
        session.close()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.survey", description=__doc__)
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        help="files that import only the toolchain's modules; those of one folder are one source",
    )
    parser.add_argument("--library", action="store_true", help="the relations of Init and Std")
    parser.add_argument("--verbose", action="store_true", help="list what each reason applies to")
    parser.add_argument("--time-limit", type=float, default=120, help="seconds to wait for Lean")
    arguments = parser.parse_args()
    if not arguments.files and not arguments.library:
        parser.error("name files, or give --library")
    tally = Tally()
    try:
        with tempfile.TemporaryDirectory() as folder:
            if arguments.library:
                survey_library(tally, Path(folder), arguments.time_limit)
            for path in arguments.files:
                survey_file(tally, path, Path(folder), arguments.time_limit)
    finally:
        tally.show(verbose=arguments.verbose)
    sys.exit(tally.failed)


if __name__ == "__main__":
    main()
