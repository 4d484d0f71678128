"""`tightness` on the ladders and `.fol` files of the tests, and `discover`, in units of the
yardstick.
"""

import re
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.measure import Yardstick, cold_cache, run, verdict
from leanbridge.lean.toolchain.discovery import require_toolchain

CASES = Path(__file__).parent.parent / "tests" / "cases"
THEOREMS = "\nvariable (k j"


def measure(title: str, pattern: str, flags: list[str], unit: float) -> list[float]:
    times, megabytes = {}, 0.0
    for path in sorted(CASES.glob(pattern)):
        named = re.findall(r"^-- (target|pre): (.+)$", path.read_text("utf-8"), re.MULTILINE)
        options = [*flags, *(f"--{key}={name}" for key, name in named)]
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copy(path, folder)
            result = run([sys.executable, "-m", "leanbridge", "tightness", copy, *options])
        times[path.relative_to(CASES)] = result.seconds / unit
        megabytes = max(megabytes, result.megabytes)
    slowest = max(times, key=times.__getitem__)
    print(
        f"{title}: median {median(times.values()):.1f} E, most {times[slowest]:.1f} E ({slowest}); "
        f"{megabytes:.0f} MB, {verdict(megabytes < 1000, '1 GB')}"
    )
    return list(times.values())


def discovery(unit: float) -> None:
    """On Hughes's map without its theorems."""
    text = (CASES.parent.parent / "specs" / "Hughes.lean").read_text("utf-8")
    with tempfile.TemporaryDirectory() as name:
        path = Path(name) / "Map.lean"
        path.write_text(f"{text.partition(THEOREMS)[0]}\nend Hughes\n", "utf-8")
        targets = [f"--target={each}" for each in ("insert", "delete", "union", "find")]
        command = [sys.executable, "-m", "leanbridge", "discover", path, *targets]
        result = run(command, cold_cache(Path(name)))
    print(
        f"discover: {result.output.count(':= sorry')} laws in {result.seconds / unit:.0f} E and "
        f"{result.megabytes:.0f} MB, "
        f"{verdict(result.seconds < 120 * unit and result.megabytes < 1000, '120 E and 1 GB')}"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        unit = Yardstick(require_toolchain(Path(name)), Path(name)).elaborated()
    print(f"E = {unit:.2f} s")
    ladders = "tightness/ladders/*/*.lean"
    times = measure("the score", ladders, [], unit)
    print(" ", verdict(median(times) <= 5 and max(times) <= 20, "5 E, and 20 E at worst,"))
    times = measure("--lean-full", ladders, ["--lean-full"], unit)
    print(" ", verdict(median(times) <= 12, "12 E"))
    times = measure(".fol at -n 4", "fol/*.fol", ["-n", "4"], unit)
    print(" ", verdict(max(times) <= 10, "10 E"))
    discovery(unit)


main()
