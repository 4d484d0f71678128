"""An error carries its place as data, whatever its message says."""

import pickle
from pathlib import Path

import pytest

from leanbridge.errors import Diagnostic, InputError, LeanError, placed
from leanbridge.lean.bridge.session import RejectedSpec

FILE = Path("A.lean")


@pytest.mark.parametrize(
    ("error", "text"),
    [
        (InputError('it has "x: error: y".'), 'A.lean: error: it has "x: error: y".'),
        (InputError("no.", place="B.lean:3:0"), "B.lean:3:0: error: no."),
        (LeanError([Diagnostic(Path("B.lean"), 3, 0, "error", "no")]), "B.lean:3:0: error: no"),
        (RejectedSpec("in `p`: no", "p"), "A.lean: error: in `p`: no"),
    ],
)
def test_only_an_error_without_a_place_gets_the_files_and_keeps_it_across_processes(error, text):
    with pytest.raises(type(error)) as raised, placed(FILE):
        raise error
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (str(copy), vars(copy)) == (text, vars(error))
    assert copy.within(FILE) == text.removeprefix("A.lean: error: ")
