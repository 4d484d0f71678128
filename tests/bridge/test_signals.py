import signal
import subprocess
import sys
import time

import psutil
import pytest

LOAD = """\
import sys
from pathlib import Path
from leanbridge.lean.bridge import Source, Worker
with Worker(Source.locate(Path(sys.argv[1]))) as worker:
    worker.load()
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("stuck", ["Demo.lean", "Demo/Base.lean"], ids=["worker", "lake"])
def test_no_process_outlives_python(lake_project, survivors, stuck, number):
    started = lake_project.root / "started"
    path = lake_project.write("Demo.lean", "import Demo.Base")
    lake_project.write("Demo/Base.lean", "")
    lake_project.write(stuck, f'#eval do IO.FS.writeFile "{started}" ""; IO.sleep 60000')
    with subprocess.Popen([sys.executable, "-c", LOAD, path], stderr=subprocess.DEVNULL) as python:
        while not started.exists():
            assert python.poll() is None
            time.sleep(0.02)
        descendants = psutil.Process(python.pid).children(recursive=True)
        python.send_signal(number)
    assert len(descendants) >= 2
    assert survivors(descendants) == []
