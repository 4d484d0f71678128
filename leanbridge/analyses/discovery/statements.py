"""Conjectures as Lean theorems, with names that say what they are about."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count, groupby

from leanbridge.analyses.discovery.library import negation
from leanbridge.analyses.discovery.terms import (
    ATOM,
    FALSE,
    RELATION,
    STATEMENT,
    TRUE,
    Conjecture,
    Symbol,
    Term,
)
from leanbridge.analyses.discovery.vocabulary import Invariant, LeanType

_MOST_WORDS = 4


@dataclass(frozen=True)
class Statement:
    text: str
    typed_text: str
    """For when Lean cannot tell the type of a constant."""
    variables: Mapping[str, Symbol]


def _usual_names(type: LeanType, is_element: bool) -> list[str]:
    if type.head in ("List", "Array"):
        return ["xs", "ys", "zs"]
    if type.is_number and not is_element:
        return ["n", "m", "k", "i"]
    first = type.head.rpartition(".")[2][:1].lower()
    if (type.is_users or type.head in ("Bool", "String")) and "b" <= first <= "y" and first != "h":
        return [chr(ord(first) + step) for step in (0, 1, -1)]
    return ["x", "y", "z"]


def _words_in(terms: Sequence[Term]) -> set[str]:
    """The words in the terms, which a variable of the same name would hide."""
    symbols = (part.symbol for term in terms for part in term.parts())
    templates = (s.template for symbol in symbols for s in (symbol, *symbol.requirements))
    return {word for template in templates for word in re.findall(r"[\w']+", template)}


def variable_names(terms: Sequence[Term]) -> dict[Symbol, str]:
    """In the order of their first use, and where they can after the parameters that they fill."""
    parts = [part for term in terms for part in term.parts()]
    taken = _words_in(terms)
    names: dict[Symbol, str] = {}
    for variable in dict.fromkeys(each for term in terms for each in term.variables):
        users = [part for part in parts if variable() in part.args]
        wished = [
            name
            for part in users
            for name, arg in zip(part.symbol.parameters, part.args, strict=False)
            if name and name.isalpha() and len(name) <= 3 and arg.symbol is variable
        ]
        is_element = any(kind.type.element for part in users for kind in part.symbol.inputs)
        usual = _usual_names(variable.output.type, is_element)
        primed = (stem + "'" * n for n in count() for stem in wished[:1] or usual)
        is_key = variable.output.type.is_atom and wished
        choices = primed if is_key else chain(wished[:1], usual, primed)
        names[variable] = next(name for name in choices if name not in taken)
        taken.add(names[variable])
    return names


def _by_type(names: Mapping[Symbol, str]) -> list[Symbol]:
    return sorted(names, key=lambda v: [each.output for each in names].index(v.output))


class Hypotheses:
    """What a theorem assumes, each thing once: the invariants, and then what its terms require."""

    def __init__(
        self,
        variables: Mapping[Symbol, str],
        invariants: Sequence[Invariant],
        terms: Sequence[Term] = (),
    ) -> None:
        self.texts: dict[str, str] = {}
        self.names: dict[Symbol | Term, str] = dict(variables.items())
        self._taken = _words_in(terms) | {*variables.values()}
        for variable in _by_type(variables):
            for invariant in (each for each in invariants if each.type == variable.output.type):
                self.add(invariant.at(variables[variable]), f"h{variables[variable]}")
        for required in (each for term in terms for each in term.requirements()):
            self.names[required] = self.add(required.text(self.names))

    def add(self, text: str, stem: str = "h") -> str:
        """Its label."""
        labels = (stem + "'" * n for n in count())
        label = next(h for h in labels if h not in self._taken and self.texts.get(h, text) == text)
        label = next((h for h, known in self.texts.items() if known == text), label)
        self.texts[label] = text
        return label


def theorem(
    name: str,
    names: Mapping[Symbol, str],
    hypotheses: Mapping[str, str],
    claim: str,
) -> str:
    """`hypotheses` are by their labels."""
    binders = [
        f"({' '.join(names[each] for each in group)} : {kind.type.text})"
        for kind, group in groupby(_by_type(names), lambda each: each.output)
    ]
    binders += (f"({label} : {text})" for label, text in hypotheses.items())
    heading = " ".join(["theorem", re.sub(r"\W", "", name), *binders])
    separator = " " if len(heading) + len(claim) <= 88 else "\n    "
    return f"{heading} :{separator}{claim} := sorry"


def _words(term: Term) -> list[str]:
    parts = (part.symbol for part in term.parts() if part.symbol.role != "variable")
    return [each.name[0].lower() + each.name[1:] for each in parts]


def _shape(left: Term, right: Term) -> Iterator[str]:
    """The customary word for how the sides are related, if there is one."""
    symbols = [Counter(part.symbol for part in side.parts()) for side in (left, right)]
    is_nested = any(arg.symbol is left.symbol for arg in left.args)
    if symbols[0] == symbols[1] and left.symbol is right.symbol:
        yield "assoc" if is_nested and left.variables == right.variables else "comm"
    elif is_nested and right in left.args:
        yield "idem"
    elif any(n > 1 for symbol, n in symbols[0].items() if symbol.role == "variable"):
        yield "self"


def _name(left: Term, right: Term, condition: Term) -> str:
    words = ["not"] * (right == FALSE) + _words(left)
    if left.symbol.is_comparison and left.symbol.meaning:
        words = [*_words(left.args[0]), left.symbol.name, *_words(left.args[1])]
    shape = list(_shape(left, right)) if left.kind != STATEMENT else []
    if shape and shape != ["self"]:
        words = list(dict.fromkeys(words))
    assumed = [word for word in _words(condition) if word != "eq"][:2] * (condition != TRUE)
    return "_".join(
        [*(words or _words(right))[:_MOST_WORDS], *shape, *["of"] * bool(assumed), *assumed]
    )


def stated(
    conjecture: Conjecture, invariants: Sequence[Invariant], name: str | None = None
) -> Statement:
    left, right, condition, observation = conjecture
    if (bool(right.calls), bool(right.variables)) > (bool(left.calls), bool(left.variables)):
        left, right = right, left
    names = variable_names([left, right, condition])
    is_required = any(each.symbol is condition.symbol for each in left.requirements())
    title = name or _name(left, right, TRUE if is_required else condition)
    if observation:
        left, right = observation(left), observation(right)

    def text(is_typed: bool) -> str:
        assumed = Hypotheses(names, invariants, [condition, left, right])

        def shown(term: Term, level: int = 0) -> str:
            return term.text(assumed.names, level, is_typed=is_typed)

        if condition != TRUE:
            assumed.add(shown(condition))
        sign, level = ("↔", 21) if left.kind == STATEMENT else ("=", RELATION + 1)
        claims = {TRUE: shown(left), FALSE: shown(negation(left))}
        claim = claims.get(right, f"{shown(left, level)} {sign} {shown(right, level)}")
        return theorem(title, names, assumed.texts, claim)

    return Statement(text(False), text(True), {name: each for each, name in names.items()})


def preservation(call: Term, invariant: Invariant, invariants: Sequence[Invariant]) -> Statement:
    """That a call's result meets the invariant."""
    names = variable_names([call])
    name = f"{invariant.name[0].lower()}{invariant.name[1:]}_{_words(call)[0]}"
    assumed = Hypotheses(names, invariants, [call])
    text = theorem(name, names, assumed.texts, invariant.at(call.text(assumed.names, ATOM)))
    return Statement(text, text, {name: each for each, name in names.items()})
