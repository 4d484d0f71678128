from pathlib import Path

import pytest

from ..support import opened


@pytest.fixture(scope="module")
def file(request, tmp_path_factory):
    """The Lean file that the module names in `SUBJECT`."""
    name = request.module.SUBJECT
    with opened(
        tmp_path_factory, Path(__file__).with_name(f"{name}.lean").read_text("utf-8"), name
    ) as file:
        yield file


@pytest.fixture(scope="module")
def tested(file):
    return file.test(seed=1, count=300).theorems


@pytest.fixture(scope="module")
def by_name(tested):
    """Of two theorems with one name, the first."""
    return {result.name: result for result in reversed(tested)}
