"""Prints each measurement beside Specimen's, with the ratio and whether it meets its target."""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from functools import cache, partial
from itertools import count
from pathlib import Path
from statistics import geometric_mean, median

from benchmarks import baseline
from benchmarks.harness import Harness
from benchmarks.measure import Yardstick, run
from benchmarks.workloads import WORKLOADS, source, stress
from leanbridge.lean.toolchain.discovery import require_toolchain

SURVEY_SAMPLES = 10_000
EVAL_CONSTRUCTORS = 30_000
LARGE_TERM = 1000


def against(ratio: float, target: float | None) -> str:
    verdict = (
        "" if target is None else f"  target {target:g}x {'met' if ratio >= target else 'MISSED'}"
    )
    return f"{ratio:>9.1f}x{verdict}"


def compared(row: baseline.Generator, ratio: float) -> str:
    return against(ratio, 5) if row.is_comparable else " not comparable"


def sizes() -> Iterator[int]:
    size = 1
    while size < 20_000:
        yield size
        size += max(1, size // 4)


class Benchmarks:
    def __init__(self, folder: Path, relations: list[str]) -> None:
        self.folder = folder
        self.relations = relations
        self.yardstick = Yardstick(require_toolchain(folder), folder)
        self.harness = cache(lambda name: Harness(name, folder))
        self.serial = count()

    def comparable(self, row: baseline.Generator) -> tuple[int, int, float, float, float]:
        """The least argument and size whose values are as large and as varied as Specimen's."""
        for argument in (row.argument, row.argument + 1):
            for size in sizes():
                harness = self.harness(row.relation)
                if (
                    harness.run(Harness.GENERATE, argument, size, 300)[1][0]
                    < 280 * row.mean_constructors
                ):
                    continue
                _, (total, distinct, failures) = harness.run(
                    Harness.SURVEY, argument, size, SURVEY_SAMPLES
                )
                mean, share = total / SURVEY_SAMPLES, distinct / SURVEY_SAMPLES
                if mean >= row.mean_constructors and round(share, 3) >= min(row.distinct, 1):
                    return argument, size, mean, share, failures / (failures + SURVEY_SAMPLES)
        raise SystemExit(f"no size matches Specimen's values for {row}")

    def generators(self) -> None:
        unit, ratios, small = self.yardstick.compiled(), {}, {}
        print(f"\nGenerators (C = {unit * 1e9:.1f} ns), C for each constructor")
        print("relation          a  size    mean  distinct  failed    ours  Specimen      ratio")
        for row in (row for row in baseline.GENERATORS if row.relation in self.relations):
            argument, size, mean, distinct, failed = self.comparable(row)
            seconds, constructors, _ = self.harness(row.relation).timed(
                Harness.GENERATE, argument, size
            )
            ours = seconds / constructors / unit
            ratios[row], small[row.relation] = (
                row.per_constructor / ours,
                min(ours, small.get(row.relation, ours)),
            )
            print(
                f"{row.relation:<11}{argument:>8}{size:>6}{mean:>8.1f}{distinct:>10.1%}{failed:>8.1%}"
                f"{ours:>8.2f}{row.per_constructor:>10g} {compared(row, ratios[row])}"
            )
        ratios = {row: ratio for row, ratio in ratios.items() if row.is_comparable}
        print(f"geometric mean{'':<56}{against(geometric_mean(ratios.values()), 20)}")
        if first := [
            ratio for row, ratio in ratios.items() if row.relation not in ("Regex", "Perm")
        ]:
            print(f"  without Regex and Perm{'':<46}{against(geometric_mean(first), 20)}")
        for name in (name for name in ("Stlc", "Wide") if name in self.relations):
            harness = self.harness(name)
            size = next(
                s
                for s in sizes()
                if harness.run(Harness.GENERATE, 0, s, 100)[1][0] >= 105 * LARGE_TERM
            )
            seconds, constructors, megabytes = harness.timed(Harness.GENERATE, 0, size)
            growth = seconds / constructors / unit / small[name]
            met = "met" if growth <= 3 and megabytes < 200 else "MISSED"
            print(
                f"{name} at {constructors:.0f} constructors: {growth:.1f}x the cost of small "
                f"terms, {megabytes:.0f} MB  target 3x, 200 MB {met}"
            )

    def interpreted(self) -> None:
        unit = self.yardstick.interpreted()
        print(f"\nGenerators under #eval (I = {unit * 1e9:.0f} ns), I for each constructor")
        for row in (row for row in baseline.GENERATORS if row.relation in self.relations):
            argument, size, mean, _, _ = self.comparable(row)
            times = round(EVAL_CONSTRUCTORS / mean)
            measure = partial(self.harness(row.relation).interpreted, argument, size, times)
            plain, precompiled = (measure(is_precompiled=each) / unit for each in (False, True))
            print(
                f"{row.relation:<11}{argument:>8}{size:>6}{plain:>8.1f}{row.interpreted:>10g} "
                f"{compared(row, row.interpreted / plain)}; precompiled"
                f"{compared(row, row.interpreted / precompiled)}"
            )

    def checkers(self) -> None:
        unit = self.yardstick.compiled()
        print(f"\nCheckers (C = {unit * 1e9:.1f} ns), C for each check")
        print("relation          a  input        ours    Specimen      ratio")
        for row in (row for row in baseline.CHECKERS if row.relation in self.relations):
            for good, theirs in ((1, row.when_true), (0, row.when_false)):
                harness, label = (
                    self.harness(row.relation),
                    f"{row.relation:<11}{row.argument:>8}  {bool(good)!s:<5}",
                )
                verdict = harness.run(Harness.CHECK, row.argument, good, 0)[1][1]
                if verdict != 1:
                    print(f"{label} {'no verdict' if verdict == 0 else 'WRONG'}  target MISSED")
                    continue
                ours = harness.timed(Harness.CHECK, row.argument, good)[0] / unit
                comparison = (
                    f"{theirs:>12,.0f} {against(theirs / ours, 10)}" if theirs else f"{'none':>12}"
                )
                print(f"{label}{ours:>12,.2f}{comparison}")

    def enumerators(self) -> None:
        unit = self.yardstick.compiled()
        print(
            f"\nEnumerators (C = {unit * 1e9:.1f} ns), C for each value, at the least size with as "
            "many values"
        )
        print("relation          a  size  values      ours  Specimen      ratio")
        for row in (row for row in baseline.ENUMERATORS if row.relation in self.relations):
            harness = self.harness(row.relation)
            size = next(
                s
                for s in range(200)
                if harness.run(Harness.ENUMERATE, row.argument, s, 1)[1][0] >= row.values
            )
            seconds, values, _ = harness.timed(Harness.ENUMERATE, row.argument, size)
            ours = seconds / values / unit
            print(
                f"{row.relation:<11}{row.argument:>8}{size:>6}{values:>8.0f}{ours:>10.1f}"
                f"{row.per_value:>10,.0f} {against(row.per_value / ours, 10)}"
            )

    def derive_seconds(self, text: str, specs: list[str], *flags: str) -> tuple[float, float]:
        """For a file that no cache has seen, and then for the same file again."""
        pairs = []
        for _ in range(3):
            path = self.folder / f"File{next(self.serial)}.lean"
            path.write_text(text, encoding="utf-8")
            command = [
                sys.executable,
                "-m",
                "leanbridge",
                "derive",
                path,
                *(f"--spec={spec}" for spec in specs),
            ]
            command += flags
            pairs.append((run(command).seconds, run(command).seconds))
        return median(first for first, _ in pairs), median(again for _, again in pairs)

    def derive(self) -> None:
        unit = self.yardstick.elaborated()
        print(f"\n`derive`, whole process (E = {unit:.2f} s), in E")
        print("relation      unchanged    ours  Specimen      ratio")
        for name in self.relations:
            workload, theirs = WORKLOADS[name], baseline.DERIVE[name]
            ours, again = (
                s / unit
                for s in self.derive_seconds(source(name), [workload.producer, workload.checker])
            )
            print(
                f"{name:<11}{again:>7.2f} {'met' if again < 0.5 else 'MISSED':<6}{ours:>6.2f}"
                f"{theirs:>10g} {against(theirs / ours, 2 if name == 'Wide' else 1)}"
            )

    def stress(self) -> None:
        """Specimen derived no instances for the terms of these rows, so neither does leanbridge."""
        unit, targets = self.yardstick.elaborated(), {("rules", 160): 2, ("shared", 12): 10}
        print(f"\n`derive` under stress (E = {unit:.2f} s), in E")
        print("workload      n    ours  Specimen      ratio")
        for kind, rows in baseline.STRESS.items():
            for n, theirs in rows.items():
                ours = self.derive_seconds(*stress(kind, n), "--only-needed")[0] / unit
                print(
                    f"{kind:<11}{n:>4}{ours:>8.2f}{theirs:>10g} "
                    f"{against(theirs / ours, targets.get((kind, n)))}"
                )


def main() -> None:
    sections = ["generators", "interpreted", "checkers", "enumerators", "derive", "stress"]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    parser.add_argument("--relations", nargs="+", choices=list(WORKLOADS), default=list(WORKLOADS))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        benchmarks = Benchmarks(Path(folder), arguments.relations)
        for section in arguments.only:
            getattr(benchmarks, section)()
            sys.stdout.flush()


main()
