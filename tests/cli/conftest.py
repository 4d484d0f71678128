import pytest

SMALL = """\
inductive Small (n : Nat) : Prop where
  | mk : n < 3 → Small n
"""


@pytest.fixture
def source(folder):
    return folder.write("Small.lean", SMALL)


@pytest.fixture
def derived(source):
    return source.parent / "Small" / "Derived.lean"
