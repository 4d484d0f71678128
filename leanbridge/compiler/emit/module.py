"""The text around the declarations: imports, options, and access to private names."""

from collections.abc import Collection, Mapping, Sequence

from leanbridge.compiler.emit.naming import string_literal
from leanbridge.compiler.emit.units import Key, Listing, Unit, assemble
from leanbridge.compiler.ir.model import PrivateName

OPTIONS = """\
set_option autoImplicit false
set_option linter.all false
set_option linter.unusedVariables false
set_option linter.deprecated false
set_option match.ignoreUnusedAlts true
set_option maxHeartbeats 4000000
set_option maxRecDepth 8192
set_option synthInstance.maxSize 4096"""

_STEPS = ("done", "either", "require", "test", "compute", "each")
SEAL = (
    "-- The proofs below follow the code step by step, so the steps must not unfold.\n"
    f"seal {' '.join(f'LeanBridge.Test.{step}' for step in (*_STEPS, 'last'))}\n"
    f"seal {' '.join(f'LeanBridge.Answers.{step}' for step in _STEPS)}\n\n"
)


def commands(
    units: Mapping[Key, Unit],
    namespace: str,
    *,
    first_line: int = 1,
    visibility: str | None = None,
    known: Collection[Key] = (),
) -> Listing:
    opening = f"{OPTIONS}\n\nnamespace {namespace}\n\n"
    opening += SEAL * any(unit.keyword == "theorem" for unit in units.values())
    listing = assemble(
        units, first_line=first_line + opening.count("\n"), visibility=visibility, known=known
    )
    return Listing(f"{opening}{listing.text}\n\nend {namespace}\n", listing.spans, units)


def module(
    units: Mapping[Key, Unit],
    source: str,
    runtime: str,
    private_names: Sequence[PrivateName],
    *,
    is_module: bool,
) -> tuple[str, Listing]:
    """The derived module's header, and its commands with lines counted from the top."""
    if is_module:
        lines = [f"public import {source}", f"import all {source}", f"public import {runtime}"]
        imports = "module\n\n" + "\n".join(lines) + "\n\npublic section\n\n"
    else:
        imports = f"import {source}\nimport {runtime}\n\n" + _aliases(private_names)
    listing = commands(
        units,
        f"Derived.{source}",
        first_line=imports.count("\n") + 1,
        visibility="module" if is_module else "plain",
    )
    return imports, listing


def _aliases(private_names: Sequence[PrivateName]) -> str:
    """A private name holds its module's name and a number, so only a macro can write it."""
    if not private_names:
        return ""
    lines = [
        "-- The private names of the source file, made usable here.",
        'local macro "private_name% " parts:(str <|> num)* : term => do',
        "  let name := parts.foldl (init := Lean.Name.anonymous) fun name part =>",
        "    (part.raw.isStrLit?.map name.str).getD (name.num part.raw.toNat)",
        "  `(@$(Lean.mkCIdent name))",
    ]
    for private in sorted(private_names, key=lambda private: private.name):
        parts = " ".join(string_literal(p) if isinstance(p, str) else str(p) for p in private.parts)
        lines.append(f"@[match_pattern] private abbrev {private.name} := private_name% {parts}")
    return "\n".join(lines) + "\n\n"
