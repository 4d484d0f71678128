"""What the model is told. It never holds a theorem that the file lacks, nor a faulty variant."""

from collections.abc import Iterator, Sequence

from leanbridge.analyses.repair.gate import Gate
from leanbridge.analyses.repair.protocols import Turn
from leanbridge.analyses.repair.results import Attempt
from leanbridge.analyses.tightness import report as scores
from leanbridge.reports.words import without

MOST_SOURCE_CHARACTERS = 24_000
MOST_REMARKS, MOST_REASON_CHARACTERS = 12, 400

_ROLE = "You write Lean 4 theorem statements that specify functions."
_VERDICTS = {
    "refused": "Refused",
    "invalid": "Lean rejects it",
    "false": "It is false",
    "untested": "It could not be tested",
    "contradictory": "It contradicts the other theorems",
    "useless": "It adds nothing",
}


def _sources(gate: Gate, room: int) -> Iterator[str]:
    """In the order of the file. Of a large one, what the target and theorems need is kept."""
    definitions = [
        each
        for each in gate.vocabulary.definitions.values()
        if not (each.is_constructor or each.is_field)
    ]
    needed = {gate.target.name, *gate.target.reaches}
    shown, left = set(), room
    for each in sorted(definitions, key=lambda d: (d.name not in needed, not d.is_mentioned)):
        if (left := left - len(each.source)) >= 0 or each == gate.target:
            shown.add(each.name)
    return (each.source for each in definitions if each.name in shown)


def _fenced(paragraphs: Sequence[str]) -> str:
    return "```lean\n" + "\n\n".join(paragraphs) + "\n```"


def _feedback(gate: Gate, attempts: Sequence[Attempt]) -> Iterator[str]:
    if witness := scores.witness(gate.score):
        yield f"As far as these theorems go, {witness}."
    rejected = [each for each in attempts if each.outcome != "kept" and "theorem " in each.text]
    yield from ["These were proposed before, and not kept:"] * bool(rejected)
    for each in rejected[-MOST_REMARKS:]:
        reason = " ".join((each.reason or "").split())[:MOST_REASON_CHARACTERS]
        yield f"{_fenced([each.text])}\n{_VERDICTS[each.outcome]}: {reason}"


def prompt(gate: Gate, most: int, attempts: Sequence[Attempt] | None, room: int) -> list[Turn]:
    """Without `attempts`, it is the same in every round, and holds no witness.

    The definitions besides the target get `room` characters.
    """
    vocabulary, name = gate.vocabulary, gate.target.text
    stated = [f"theorem {text} := sorry" for text in vocabulary.theorems.values()]
    stated += gate.kept if attempts is not None else []
    condition = f" on inputs that meet `{gate.score.precondition}`" * bool(gate.score.precondition)
    paragraphs = [
        "Here are some definitions.",
        _fenced(list(_sources(gate, room))),
        *(["These theorems are stated so far.", _fenced(stated)] if stated else []),
        f"They do not yet determine `{name}`{condition}.",
        *(() if attempts is None else _feedback(gate, attempts)),
        f"Write up to {most} further true theorems about `{name}`, which together leave it "
        "only one "
        "result for each input. Use the definitions above and Lean's core library. Answer with one "
        "Lean code block that holds nothing but theorems of this form, with no proofs:",
        _fenced(["theorem NAME (VARIABLE : TYPE) : STATEMENT := sorry"]),
    ]
    text = without(vocabulary.namespace or "", "\n\n".join(paragraphs))
    return [{"role": "system", "content": _ROLE}, {"role": "user", "content": text}]
