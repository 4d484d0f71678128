"""The manual's commands run and print what it shows. `UPDATE_GOLDEN=1` records the output again."""

import doctest
import os
import re
import shlex
import subprocess
import sys

import pytest

from .support import REPOSITORY, copy_examples, run

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
TRANSCRIPT = re.compile(r"^\$ leanbridge ((?:.*\\\n)*.*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)


def pages_with(text):
    pages = [page for page in PAGES if text in page.read_text("utf-8")]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with("$ leanbridge ")
def test_commands(page, tmp_path):
    copy_examples(tmp_path)

    def replay(match):
        result = run(*shlex.split(match[1].replace("\\\n", "")), cwd=tmp_path)
        assert result.returncode in (0, 1), result.stderr
        return f"$ leanbridge {match[1]}\n{result.stdout}{result.stderr}"

    replayed = TRANSCRIPT.sub(replay, page.read_text("utf-8"))
    if os.environ.get("UPDATE_GOLDEN"):
        page.write_text(replayed, "utf-8")
    assert page.read_text("utf-8") == replayed


@pages_with(">>> ")
def test_python_sessions(page, tmp_path, monkeypatch):
    monkeypatch.chdir(copy_examples(tmp_path).parent)
    text = page.read_text("utf-8").replace("```", "")
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner().run(test).failed == 0


@pages_with("](")
def test_links(page):
    targets = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_wheel_runs_the_first_command_of_the_readme(tmp_path, wheel):
    copy_examples(tmp_path)

    def output(*command):
        environment = os.environ | {"PYTHONPATH": str(wheel)}
        return subprocess.check_output(
            command, cwd=tmp_path, env=environment, encoding="utf-8", timeout=600
        )

    readme = PAGES[0].read_text("utf-8")
    arguments = re.search(r"&& leanbridge (.+)", readme)[1].split()
    printed = output(wheel / "bin" / "leanbridge", *arguments)
    assert printed.startswith("specs/SearchTree/Derived.lean: written\n")
    assert printed in readme
    assert str(wheel) in output(sys.executable, "-c", "import leanbridge; print(leanbridge)")
