"""`test` and `hunt` on Hughes's map, beside QuickCheck and beside his published figures."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean, median

from benchmarks.measure import Yardstick, cold_cache, run, verdict
from leanbridge import LeanFile
from leanbridge.lean.toolchain.discovery import require_toolchain

ROOT = Path(__file__).parent.parent
MAP = ROOT / "specs" / "Hughes.lean"
LEANBRIDGE = [sys.executable, "-m", "leanbridge"]
PROPERTIES = ("InsertValid", "InsertPost", "InsertModel", "UnionModel")

# John Hughes, "How to Specify It!" (2019): the geometric mean of his figures for the cells that
# also fail when every input is a valid tree, and the four such cells for which he has no figure.
PUBLISHED_MEAN, PUBLISHED_CELLS = 10.95, 158
UNPUBLISHED = {
    ("insertBug1", name)
    for name in ("InsertDeleteComplete", "SizeInsert", "InsertComplete", "InsertCompleteForDelete")
}


def unseen(path: Path, folder: Path) -> Path:
    """A copy that no cache has seen. Its namespace is new, so that no compiled program fits it
    either.
    """
    copy = folder / f"File{time.time_ns()}.lean"
    copy.write_text(
        path.read_text(encoding="utf-8").replace(path.stem, copy.stem), encoding="utf-8"
    )
    return copy


def table(folder: Path, unit: float) -> None:
    targets = [f"--target={name}" for name in ("insert", "delete", "union")]
    command = [*LEANBRIDGE, "hunt", unseen(MAP, folder), *targets, "--runs=100", "-f", "json"]
    result = run(command, cold_cache(folder))
    (hunt,) = json.loads(result.output)["hunts"]
    means = {
        (c["variant"].split(".")[1], c["theorem"].split(".")[1]): c["mean"] for c in hunt["cells"]
    }
    published = [mean for cell, mean in means.items() if cell not in UNPUBLISHED]
    mean = geometric_mean(published)
    print(
        f"\nHughes's table: {len(means)} cells fail, {len(hunt['excluded'])} properties fail "
        "on the correct map"
    )
    print(
        f"tests to failure over {len(published)} cells: {mean:.2f}, against his "
        f"{PUBLISHED_MEAN} over {PUBLISHED_CELLS}  "
        + verdict(mean <= 5.4 and len(published) == PUBLISHED_CELLS, "5.4")
    )
    print(
        f"the whole command: {result.seconds / unit:.0f} E  "
        f"{verdict(result.seconds < 250 * unit, '250 E')}"
    )


def rate(command: list[str | Path], tests: int) -> float:
    """Tests a CPU second, from the difference between two lengths of run, so without start-up."""
    run([*command, tests])
    short, long = (median(run([*command, n]).seconds for _ in range(3)) for n in (tests, 4 * tests))
    return 3 * tests / (long - short)


def size_for(nodes: float) -> tuple[int, float]:
    """The least `--size` whose trees have as many nodes. The first tests are smaller, which counts
    against us.
    """
    with LeanFile(MAP) as file:
        for size in range(60, 400, 2):
            (result,) = file.test(["ArbitraryValid"], count=1000, size=size, seed=1).theorems
            assert result.spread
            if (mean := (result.spread.mean - 1) / 2) >= nodes:
                return size, mean
    raise SystemExit("no size gives trees as large as QuickCheck's")


def throughput(folder: Path) -> None:
    if not shutil.which("ghc"):
        raise SystemExit("QuickCheck is needed: apt-get install ghc libghc-quickcheck2-dev")
    program = folder / "hughes"
    run(
        [
            "ghc",
            "-O2",
            "-v0",
            "-outputdir",
            folder,
            "-o",
            program,
            Path(__file__).with_name("Hughes.hs"),
        ]
    )
    nodes = float(run([program, "size", 50_000]).output)
    size, ours = size_for(nodes)
    print(
        f"\nTests a CPU second; trees of {nodes:.1f} nodes for QuickCheck, and at least "
        f"{ours:.1f} at --size {size}"
    )
    print("property        ours  QuickCheck   ratio")
    ratios = []
    for name in PROPERTIES:
        command: list[str | Path] = [
            *LEANBRIDGE,
            "test",
            MAP,
            f"--theorem={name}",
            f"--size={size}",
            "--seed=1",
            "--count",
        ]
        mine, theirs = rate(command, 250_000), rate([program, name], 20_000)
        ratios.append(mine / theirs)
        print(f"{name:<12}{mine:>8,.0f}{theirs:>12,.0f}{ratios[-1]:>7.1f}x")
    mean = geometric_mean(ratios)
    print(f"geometric mean{'':<18}{mean:>7.1f}x  {verdict(mean >= 2, '2x')}")


def first_counterexample(folder: Path, unit: float) -> None:
    print("\nFrom the command to its first counterexample, shrunk and refuted, in E of wall time")
    for path in sorted((ROOT / "tests" / "cases" / "theorems").glob("*.lean")):
        times = []
        for _ in range(5):
            start = time.monotonic()
            with subprocess.Popen(
                [*LEANBRIDGE, "test", unseen(path, folder)],
                stdout=subprocess.PIPE,
                encoding="utf-8",
                env=cold_cache(folder),
            ) as process:
                assert process.stdout
                next(line for line in process.stdout if ": falsified" in line)
                times.append((time.monotonic() - start) / unit)
                process.terminate()
        print(f"{path.stem:<16}{median(times):>5.1f}  {verdict(median(times) <= 6, '6 E')}")


def memory() -> None:
    command = [*LEANBRIDGE, "test", MAP, "--theorem=InsertPost", "--seed=1", "--count"]
    run([*command, 1_000_000])
    few, many = (run([*command, count]).megabytes for count in (1_000_000, 10_000_000))
    print(
        f"\nPeak memory: {few:.0f} MB over a million tests, {many:.0f} MB over ten million  "
        f"{verdict(many <= 1.1 * few, 'flat')}"
    )


def main() -> None:
    sections = ["table", "throughput", "first", "memory"]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.testing", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    chosen = parser.parse_args().only
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        unit = Yardstick(require_toolchain(folder), folder).elaborated()
        print(f"E = {unit:.2f} s")
        work = {
            "table": lambda: table(folder, unit),
            "throughput": lambda: throughput(folder),
            "first": lambda: first_counterexample(folder, unit),
            "memory": memory,
        }
        for section in chosen:
            work[section]()
            sys.stdout.flush()


main()
