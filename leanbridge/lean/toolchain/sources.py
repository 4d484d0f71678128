"""The Lean sources that ship with the package."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from leanbridge.lean.toolchain.cache import digest

RUNTIME = "LeanBridge"
WORKER = "LeanBridgeWorker"
BACK_END = f"{WORKER}.Native"
"""The folder of the C back end, which the worker can do without."""

_IMPORT_WORDS = {"public", "meta", "import", "all"}


@dataclass(frozen=True)
class Module:
    name: str
    text: str
    imports: tuple[str, ...]
    """Those of our own modules that this one imports directly."""
    key: str
    """A hash of this module and of all that it imports."""

    @property
    def stem(self) -> str:
        return self.name.replace(".", "/")


@cache
def lean_directory() -> Path:
    """A wheel has the sources inside the package; a checkout has them beside it."""
    package = Path(__file__).parents[2]
    checkout = package.parent / "lean"
    return package / "_lean" if (package / "_lean").is_dir() else checkout


def shipped(name: str) -> Path:
    """A file from the top of the checkout, which a wheel has inside the package."""
    directory = lean_directory()
    return directory.with_name(directory.name.removesuffix("lean") + name)


def package_files() -> dict[str, str]:
    """The Lake package, by the path of each file within it."""
    directory = lean_directory()
    paths = {f"lean/{p.relative_to(directory)}": p for p in sorted(directory.rglob("*.lean"))}
    paths |= {name: shipped(name) for name in ("lakefile.lean", "lake-manifest.json")}
    return {name: path.read_text(encoding="utf-8") for name, path in paths.items()}


def module_text(name: str) -> str:
    return (lean_directory() / f"{name.replace('.', '/')}.lean").read_text(encoding="utf-8")


def _imported_by(line: str) -> str | None:
    """Our own files keep each import on a line of its own, at the margin."""
    if not line.startswith(("import ", "public ", "meta ")):
        return None
    *words, name = line.partition("--")[0].split()
    return name if "import" in words and _IMPORT_WORDS.issuperset(words) else None


@cache
def modules_under(root: str, *, has_back_end: bool = True) -> tuple[Module, ...]:
    """`root` and those of our modules that it needs, each after its imports."""
    stand_ins = {} if has_back_end else {f"{BACK_END}.Program": f"{BACK_END}.Absent"}
    found: dict[str, Module] = {}

    def visit(name: str) -> Module:
        if name not in found:
            text = module_text(stand_ins.get(name, name))
            names = filter(None, map(_imported_by, text.split("\n")))
            imports = tuple(other for other in names if other.startswith(RUNTIME))
            key = digest(name, text, *(visit(other).key for other in imports))
            found[name] = Module(name, text, imports, key)
        return found[name]

    visit(root)
    return tuple(found.values())


def source_key(root: str) -> str:
    return modules_under(root)[-1].key


def runtime_text() -> str:
    """The whole runtime as one `module` file, for projects that do not require our package."""
    imports: dict[str, None] = {}
    bodies = []
    for module in modules_under(RUNTIME):
        body = []
        for line in module.text.split("\n"):
            if (imported := _imported_by(line)) is None:
                if line != "module":
                    body.append(line)
            elif imported not in module.imports:
                imports[line] = None
        bodies.append("\n".join(body).strip())
    return "\n\n".join(filter(None, ["module", "\n".join(imports), *bodies])) + "\n"
