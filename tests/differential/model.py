"""Terms, rules and relations, and how they are written in Lean."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from .values import literal


@dataclass(frozen=True)
class Term:
    kind: str
    text: str
    value: Callable
    """From a dictionary that gives each variable its value and each relation its set of rows."""


@dataclass(frozen=True)
class Binder:
    """Variables, with premises that leave them finitely many values."""

    variables: list[Term]
    premises: list[Term]
    candidates: Callable
    """From the same dictionary to tuples that include all those that meet the premises."""


@dataclass(frozen=True)
class Rule:
    binders: list[Binder]
    premises: list[Term]
    """Those of the binders and any others, in the order in which they are written."""
    conclusion: list[Term]


@dataclass(frozen=True)
class Relation:
    name: str
    kinds: list[str]
    rules: list[Rule]


def variable(kind, name):
    return Term(kind, name, lambda env: env[name])


def constant(kind, value):
    return Term(kind, literal(kind, value), lambda env: value)


def apply(kind, template, meaning, *arguments):
    text = template.format(*(argument.text for argument in arguments))
    return Term(kind, f"({text})", lambda env: meaning(*(a.value(env) for a in arguments)))


def call(relation, arguments):
    return Term(
        "Prop",
        f"({relation.name} {' '.join(argument.text for argument in arguments)})",
        lambda env: tuple(argument.value(env) for argument in arguments) in env[relation.name],
    )


def declare(variables):
    return "".join(f" ({v.text} : {v.kind})" for v in variables)


def print_group(group):
    """One relation, or several that are mutual."""
    lines = []
    for relation in group:
        signature = " → ".join([*relation.kinds, "Prop"])
        lines.append(f"inductive {relation.name} : {signature}")
        for index, rule in enumerate(relation.rules):
            variables = declare(v for binder in rule.binders for v in binder.variables)
            chain = [*rule.premises, call(relation, rule.conclusion)]
            body = " → ".join([*(p.text for p in chain[:-1]), chain[-1].text[1:-1]])
            lines.append(f"  | r{index}{variables} : {body}")
    return "\n".join(lines if len(group) == 1 else ["mutual", *lines, "end"]) + "\n"


def excerpt(groups, name):
    """The text of a relation and of those that it depends on."""
    needed, texts = {name}, []
    for group in reversed(groups):
        if any(relation.name in needed for relation in group):
            texts.append(print_group(group))
            needed.update(re.findall(r"\bR\d+\b", texts[-1]))
    return "".join(reversed(texts))
