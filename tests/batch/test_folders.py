"""Many files at once: in this process, in local ones, and on a Dask cluster."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from leanbridge.lean.toolchain.processes import ProcessGroup

from ..support import COMMAND, example, run

SPEC = """\
#eval do (← IO.FS.Handle.mk "{log}" .append).putStrLn s!"{name} {{← IO.Process.getPID}}"
#eval show IO Unit from do while ← System.FilePath.pathExists "{log}.{name}" do IO.sleep 20
def f (n : Nat) := n + {number}
theorem grows (n : Nat) : n < f n := sorry
"""


class Corpus:
    """Each file logs its loads, and waits while it is held."""

    def __init__(self, folder, count):
        self.folder, self.root, self._log = folder, folder.root, folder.root / "log"
        self._log.touch()
        for number in range(count):
            self.write(number)

    def write(self, number, more=""):
        text = SPEC.format(log=self._log, name=f"F{number}", number=number)
        self.folder.write(f"specs/F{number}.lean", more + text)

    def hold(self, name):
        (path := self.root / f"log.{name}").touch()
        return path

    def loads(self):
        return [tuple(line.split()) for line in self._log.read_text().splitlines()]

    def loading(self, name, process):
        """Waits until Lean has reached the file, and gives that process."""
        while not (found := [pid for each, pid in self.loads() if each == name]):
            assert process.poll() is None
            time.sleep(0.02)
        return psutil.Process(int(found[0]))

    def start(self, *flags):
        command = [*COMMAND, "test", "specs", "--count", "50", "-f", "json", *flags]
        return subprocess.Popen(command, cwd=self.root, stdout=subprocess.PIPE)

    def test(self, *flags):
        return json.loads(self.start(*flags).communicate()[0])


def verdicts(document):
    return [{**each, "seconds": 0} for each in document["theorems"]]


def test_files_with_the_same_imports_share_a_process_and_nothing_else(folder):
    corpus = Corpus(folder, 4)
    corpus.write(1, 'notation "g" => 1\n')
    corpus.write(2, "def g := 1\n")
    corpus.write(3, "import Std.Data.HashMap\ndef m : Std.HashMap Nat Nat := {}\n")
    found = corpus.test("-j", "1")
    assert [each["verdict"] for each in found["theorems"]] == ["falsified"] + ["passed"] * 3
    first, second, third, fourth = (pid for _, pid in corpus.loads())
    assert first == second == third != fourth


def test_only_what_has_changed_is_done_again(folder):
    corpus = Corpus(folder, 3)
    folder.write("specs/Broken.lean", "def oops : Nat := true")
    first = corpus.test()
    assert (len(first["theorems"]), list(first["errors"])) == (3, ["specs/Broken.lean"])
    corpus.write(2, "-- edited\n")
    second = corpus.test()
    assert second["unchanged"] == dict.fromkeys(["specs/F0.lean", "specs/F1.lean"], first["seed"])
    assert [name for name, _ in corpus.loads()[3:]] == ["F2"]
    assert corpus.test("--fresh")["unchanged"] == corpus.test("--size", "5")["unchanged"] == {}


def test_a_changed_import_is_seen_through_a_warm_cache(lake_project):
    lake_project.write("Demo/Base.lean", "def limit := 3")
    for name in "AB":
        lake_project.write(f"Demo/{name}.lean", "import Demo.Base\ntheorem t : 2 < limit := sorry")
    assert run("test", ".", cwd=lake_project.root).stdout.count("passed 1 test") == 2
    assert "4 of the files are unchanged" in run("test", ".", cwd=lake_project.root).stderr
    lake_project.write("Demo/Base.lean", "def limit := 2")
    assert run("test", ".", cwd=lake_project.root).stdout.endswith("2 falsified.\n")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_was_stopped_leaves_no_process_and_goes_on(folder, survivors, number):
    corpus = Corpus(folder, 4)
    holds = [corpus.hold("F2"), corpus.hold("F3")]
    with corpus.start("-j", "2") as process:
        corpus.loading("F2", process), corpus.loading("F3", process)
        descendants = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(number)
    assert survivors(descendants) == []
    for hold in holds:
        hold.unlink()
    found = corpus.test()
    assert (len(found["theorems"]), len(found["unchanged"])) == (4, 2)


def test_the_death_of_a_process_costs_no_result(folder):
    corpus = Corpus(folder, 4)
    hold = corpus.hold("F1")
    with corpus.start("-j", "2") as process:
        corpus.loading("F1", process).parent().kill()
        hold.unlink()
        assert len(json.loads(process.communicate()[0])["theorems"]) == 4


def test_tightness_and_hunt_pass_over_files_without_the_target(folder):
    folder.write("a/Maximum.lean", example("Maximum"))
    folder.write("a/Plain.lean", "def other := 1")
    folder.write("a/Same.fol", "sort S. func f : S -> S. axiom forall x : S . f(x) = x.")
    for _ in range(2):
        result = run("tightness", "a", "-f", "json", cwd=folder.root)
        scores = [each["targets"][0]["tightness"] for each in json.loads(result.stdout)["results"]]
        assert (result.returncode, scores) == (0, [pytest.approx(0.8, abs=0.01), 1])
    assert "2 of the files are unchanged" in result.stderr
    result = run("hunt", "a", "--target", "maximum", "--runs", "1", "-f", "json", cwd=folder.root)
    assert len(json.loads(result.stdout)["hunts"]) == 1
    assert (
        "no definition `absent`" in run("hunt", "a", "--target", "absent", cwd=folder.root).stderr
    )


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(folder, survivors):
    corpus, contact = Corpus(folder, 5), folder.root / "scheduler.json"
    dask = [sys.executable, "-m", "dask"]
    flags = ["--scheduler-file", contact, "--host", "127.0.0.1", "--no-dashboard"]
    flags += ["--dashboard-address", "127.0.0.1:0"]
    with ProcessGroup(os.environ) as group:
        group.spawn([*dask, "scheduler", "--port", "0", *flags], stdout=subprocess.DEVNULL)
        for _ in range(2):
            worker = [*dask, "worker", "--no-nanny", "--nthreads", "1", *flags]
            group.spawn(worker, stdout=subprocess.DEVNULL)
        while not (contact.exists() and contact.stat().st_size):
            time.sleep(0.05)
        hold, address = corpus.hold("F2"), json.loads(contact.read_text())["address"]
        with corpus.start("--seed", "7", "--cluster", address) as process:
            lean = corpus.loading("F2", process)
            assert "worker" in lean.parent().cmdline()
            lean.parent().kill()
            assert survivors([lean]) == []
            hold.unlink()
            remote = json.loads(process.communicate()[0])
    assert (len(remote["theorems"]), remote["errors"]) == (5, {})
    assert verdicts(remote) == verdicts(corpus.test("--seed", "7", "--fresh"))
