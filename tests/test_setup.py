"""What the other tests rest on: the test command, and the browser's eye for faults."""

import shutil
import subprocess
import sys

from .browser import Page
from .support import REPOSITORY


def test_an_old_python_is_told_so_before_anything_is_installed(folder):
    shutil.copytree(REPOSITORY / "scripts", folder.root / "scripts")
    folder.write(".python-version", "3.99\n")
    command = [sys.executable, folder.root / "scripts" / "test.py"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert f"needs Python 3.99, and this is {sys.version.split()[0]}." in result.stderr
    assert not (folder.root / ".venv").exists()


def test_the_browser_notices_errors_and_requests(folder, browser):
    def faults(html):
        return Page(browser, folder.write("page.html", f"<!DOCTYPE html>{html}")).faults()

    policy = """<meta http-equiv="Content-Security-Policy" content="default-src 'none'">"""
    assert faults(f"{policy}<p>Nothing wrong.") == []
    assert "inline" in faults(f"{policy}<script>1</script>")
    assert "a failed load" in faults('<img src="absent.png">')
    assert "oops" in str(faults("<script>oops()</script>"))
