"""Where a project's derived modules get the runtime from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from leanbridge import __version__
from leanbridge.errors import InputError
from leanbridge.lean.bridge.project import ModuleName, find_module, module_file
from leanbridge.lean.toolchain.sources import RUNTIME

VERSION_REMEDY = (
    "Run `lake update leanbridge`, or `leanbridge init` for a copy, or install the matching tool."
)


@dataclass(frozen=True)
class RuntimePlace:
    module: ModuleName
    copy: Path | None


def is_of_this_version(runtime: Path) -> bool:
    return f'"{__version__}"'.encode() in runtime.read_bytes()


def existing_runtime(
    root: Path, sources: Sequence[Path], module: ModuleName, imported: ModuleName | None
) -> RuntimePlace | None:
    """The runtime that the project has. Two cannot be imported together, so any beats a new one."""
    own = [f for f in sources if f.is_relative_to(root) and not f.is_relative_to(root / ".lake")]
    if imported and imported[0] != RUNTIME:
        return RuntimePlace(imported, find_module(own, imported, ".lean"))
    if package := find_module(sources, [RUNTIME], ".lean"):
        if not is_of_this_version(package):
            raise InputError(
                f"{package} is not from version {__version__} of leanbridge, as this tool is. "
                + VERSION_REMEDY
            )
        return RuntimePlace([RUNTIME], None)
    others = [[f.parent.name, RUNTIME] for d in own for f in sorted(d.glob(f"*/{RUNTIME}.lean"))]
    for name in (*_copies_above(module), *others):
        copy = find_module(own, name, ".lean")
        if copy and _holds_runtime(copy):
            return RuntimePlace(name, copy)
    return None


def new_runtime(
    path: Path, module: ModuleName, would_build: Callable[[ModuleName], bool]
) -> RuntimePlace:
    """A place for a copy under the root of the library of `module`, whose source is `path`."""
    folder = path.parents[len(module) - 1]
    names = _copies_above(module)
    # Without a file for the first component, only Lake knows where the library starts.
    is_plain = find_module([folder], module[:1], ".lean") is not None
    name = names[0] if is_plain else next(filter(would_build, names), names[0])
    return RuntimePlace(name, module_file(folder, name, ".lean"))


def _copies_above(module: ModuleName) -> list[ModuleName]:
    return [[*module[: length + 1], RUNTIME] for length in range(len(module))]


def _holds_runtime(path: Path) -> bool:
    try:
        return f"namespace {RUNTIME}".encode() in path.read_bytes()
    except OSError:
        return False
