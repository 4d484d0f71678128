"""A native program for each relation, which uses the derived instances as a user's code would."""

import os
from pathlib import Path
from statistics import median

from benchmarks.measure import Run, run
from benchmarks.workloads import WORKLOADS, Workload, source
from leanbridge import LeanFile
from leanbridge.lean.bridge import Source, Worker
from leanbridge.lean.bridge.questions import Relations
from leanbridge.lean.bridge.tuning import tuning
from leanbridge.lean.toolchain.discovery import require_toolchain
from tests.conftest import LakeProject

ROOT = Path(__file__).parent.parent
SECONDS_PER_TIMING = 0.25


def _main(name: str, workload: Workload) -> str:
    return f"""
namespace Bench.{name}
open LeanBridge
{workload.setup}

def harness (arguments : List String) : IO Unit := do
  let [task, a, n, times] := arguments.map String.toNat! | return
  let mut total := 0
  if task == 0 || task == 1 then
    let generator := ArbitrarySizedSuchThat.arbitrarySizedST (fun x => {workload.goal}) n
    let mut seen : ValueSet := {{}}
    let mut failures := 0
    for index in [0:times] do
      let .found x state := generator (.start 1 index.toUInt64 n) | throw (.userError "no value")
      total := total + ({workload.constructors})
      if task == 1 then
        seen := (seen.insert (toValue x)).2
        failures := failures + state.failures.toNat
    IO.println s!"{{total}} {{seen.count}} {{failures}}"
  else if task == 2 then
    let enumerator := EnumSizedSuchThat.enumSizedST (fun x => {workload.goal}) n
    for _ in [0:times] do
      total := total + enumerator.toArray.size
    IO.println total
  else
    let good := n == 1
    let x := {workload.input}
    for _ in [0:times] do
      if DecOpt.decOpt ({workload.goal}) 100000 matches .ok true then total := total + 1
    let verdict := match DecOpt.decOpt ({workload.goal}) 100000 with
      | .ok holds => if holds == good then 1 else 2
      | .error _ => 0
    IO.println s!"{{total}} {{verdict}}"
"""


class Harness:
    GENERATE, SURVEY, ENUMERATE, CHECK = range(4)

    def __init__(self, name: str, folder: Path) -> None:
        workload, path = WORKLOADS[name], folder / f"{name}.lean"
        path.write_text(source(name), encoding="utf-8")
        with LeanFile(path) as file:
            derived = file.derive([workload.producer, workload.checker], reset=True).text
        commands = derived[derived.index("set_option") :]
        self._derived = f"import LeanBridge\n{source(name)}\n{commands}"
        self._main, self._name, self._project = _main(name, workload), name, folder / "project"
        with Worker(Source.locate(path)) as worker:
            worker.extract(Relations([]))
            if faults := worker.elaborate(commands + _main(name, workload)):
                raise SystemExit("\n".join(map(str, faults)))
            self._program = worker.compile(f"Bench.{name}.harness").path

    def run(self, task: int, argument: int, n: int, times: int) -> tuple[Run, list[int]]:
        result = run([self._program, task, argument, n, times], os.environ | tuning())
        return result, [int(word) for word in result.output.split()]

    def interpreted(self, argument: int, size: int, times: int, *, is_precompiled: bool) -> float:
        """Seconds for each constructor under `#eval`, in a project that requires the package."""
        toolchain, module = require_toolchain(ROOT), f"Derived{self._name}"
        project = LakeProject.new(
            self._project,
            toolchain,
            extra=f'[[require]]\nname = "leanbridge"\npath = "{ROOT}"\n'
            f'[[lean_lib]]\nname = "{module}"\nprecompileModules = true\n',
        )
        project.write(f"{module}.lean", self._derived)
        path = project.write(
            "Eval.lean",
            (f"import {module}" if is_precompiled else self._derived)
            + f"{self._main}#eval show IO Unit from do\n  let start ← IO.monoNanosNow\n"
            f'  harness ["{self.GENERATE}", "{argument}", "{size}", "{times}"]\n'
            "  IO.println ((← IO.monoNanosNow) - start)",
        )
        output = project.lake("--quiet", "lean", str(path))
        constructors, _, _, nanoseconds = map(int, output.split()[-4:])
        return nanoseconds / constructors / 1e9

    def timed(self, task: int, argument: int, n: int) -> tuple[float, float, float]:
        """Seconds and the first count for each repetition, without start-up; and peak megabytes."""
        idle = min(self.run(task, argument, n, 0)[0].seconds for _ in range(3))
        times = 1
        while (
            spent := self.run(task, argument, n, times)[0].seconds - idle
        ) < SECONDS_PER_TIMING / 4:
            times *= 4
        times = max(1, round(times * SECONDS_PER_TIMING / spent))
        runs = [self.run(task, argument, n, times) for _ in range(3)]
        seconds = median(result.seconds for result, _ in runs) - idle
        return seconds / times, runs[0][1][0] / times, runs[0][0].megabytes
