"""Puts questions about random relations to leanbridge, and holds its answers to the oracle's."""

from collections import Counter, defaultdict
from contextlib import contextmanager
from itertools import combinations
from random import Random

from leanbridge import InputError, LeanBridgeError, LeanFile
from leanbridge.errors import TimeLimitError

from .maker import Maker
from .model import excerpt, print_group
from .operations import PRELUDE
from .values import SMALL, literal, normal, show

RELATIONS = 8
ENDLESS = "speaks of infinitely many values"
"""A documented limit, which a random `∀` meets now and then."""
FUEL = 30_000
SECONDS = 20
FEW = 12
"""A generator has to reach every solution when there are no more than this."""
DRAWS = [(200, 10), (2000, 4), (2000, 30), (30_000, 12)]
"""The counts and sizes to sample with, for as long as a solution is missing."""
FIRST_DRAW = (10, 6)
"""Comes before those where the enumerator did not finish, since values may be slow to find."""


class Report:
    def __init__(self):
        self.totals = Counter()
        self.findings = defaultdict(list)

    def note(self, topic, text):
        self.findings[topic].append(text)
        print(f"[{topic}] {text}", flush=True)

    def __str__(self):
        counts = {**self.totals, **{topic: len(found) for topic, found in self.findings.items()}}
        return ", ".join(f"{topic}: {number}" for topic, number in counts.items())


class Comparison:
    """One seed: one Lean file, and every question about it."""

    def __init__(self, seed, report):
        self.seed, self.report = seed, report
        self.random = Random(seed)
        self.maker = Maker(self.random)
        while len(self.maker.relations) < RELATIONS:
            self.maker.add_group()

    def run(self, folder):
        path = folder / f"Seed{self.seed}.lean"
        path.write_text(PRELUDE + "".join(map(print_group, self.maker.groups)), encoding="utf-8")
        with LeanFile(path, time_limit=SECONDS) as self.file:
            for relation in self.maker.relations:
                self.report.totals["relations"] += 1
                rows = sorted(self.maker.tables[relation.name], key=repr)
                self.check(relation, rows)
                places = range(len(relation.kinds))
                for number in places:
                    for outputs in combinations(places, number + 1):
                        self.produce(relation, rows, outputs)
            self.derive()

    def note(self, topic, name, question, problem):
        source = excerpt(self.maker.groups, name)
        self.report.note(topic, f"seed {self.seed}: {question}: {problem}\n{source}")

    @contextmanager
    def asking(self, name, question):
        """An error is one more finding, so that it does not hide the others."""
        try:
            yield lambda topic, problem: self.note(topic, name, question, problem)
        except Exception as error:
            text = str(error) if isinstance(error, LeanBridgeError) else repr(error)
            self.note("endless" if ENDLESS in text else "error", name, question, text[:1500])

    def near_miss(self, relation, rows):
        """A row whose columns come from different solutions, or from none."""
        base = self.random.choice(rows) if rows else None
        return tuple(
            self.random.choice([base[i], self.random.choice(rows)[i]])
            if rows and self.random.random() < 0.6
            else self.random.choice(SMALL[kind])
            for i, kind in enumerate(relation.kinds)
        )

    def check(self, relation, rows):
        asked = self.random.sample(rows, min(len(rows), 8))
        asked += [self.near_miss(relation, rows) for _ in range(16)]
        truths = {
            " ".join([relation.name, *map(literal, relation.kinds, row, strict=False)]): row in rows
            for row in asked
        }
        truths |= {f"¬ {prop}": not truths[prop] for prop in (min(truths), max(truths))}
        with self.asking(relation.name, f"check({list(truths)})"):
            for answer in self.file.check(list(truths), fuel=FUEL):
                self.report.totals["verdicts"] += 1
                question = f"check([{answer.prop!r}], fuel={FUEL})"
                if answer.verdict == "unknown":
                    topic = "unknown" if answer.reason.startswith("the search") else "error"
                    self.note(topic, relation.name, question, answer.reason)
                elif (answer.verdict == "holds") != truths[answer.prop]:
                    self.note("wrong verdict", relation.name, question, answer.verdict)

    def produce(self, relation, rows, outputs):
        self.report.totals["modes"] += 1
        kinds = relation.kinds
        names = "abc"[: len(kinds)]
        inputs = [i for i in range(len(kinds)) if i not in outputs]
        spec = f"∃ {' '.join(names[i] for i in outputs)}, {relation.name} {' '.join(names)}"
        if inputs:
            spec = f"fun {' '.join(names[i] for i in inputs)} => {spec}"
        is_hit = rows and self.random.random() < 0.75
        given = self.random.choice(rows) if is_hit else self.near_miss(relation, rows)
        arguments = [literal(kinds[i], given[i]) for i in inputs]
        solutions = {
            normal(" ".join(show(kinds[i], row[i]) for i in outputs))
            for row in rows
            if all(row[i] == given[i] for i in inputs)
        }
        exhausted = self.enumerate(relation.name, spec, arguments, solutions)
        draws = DRAWS if exhausted else [FIRST_DRAW, *DRAWS]
        self.sample(relation.name, spec, arguments, solutions, draws)

    def enumerate(self, name, spec, arguments, solutions):
        count = len(solutions) + 1
        question = f"enumerate({spec!r}, {arguments}, count={count}, fuel={FUEL})"
        with self.asking(name, question) as note:
            answer = self.file.enumerate(spec, arguments, count=count, fuel=FUEL)
            values = [normal(text) for text in answer.values]
            self.report.totals["exhausted"] += answer.exhausted
            if extra := set(values) - solutions:
                note("wrong enumeration", f"{sorted(extra)} are not solutions")
            elif len(set(values)) < len(values):
                note("wrong enumeration", f"{values} has a value twice")
            elif missing := solutions - set(values):
                is_admitted = answer.note and not answer.exhausted
                topic = "short enumeration" if is_admitted else "wrong enumeration"
                note(topic, f"{sorted(missing)} are missing ({answer.note})")
            return answer.exhausted
        return False

    def sample(self, name, spec, arguments, solutions, draws):
        seen = set()
        for count, size in draws:
            question = f"sample({spec!r}, {arguments}, count={count}, size={size}, seed=1)"
            with self.asking(name, question) as note:
                try:
                    answer = self.file.sample(spec, arguments, count=count, size=size, seed=1)
                except TimeLimitError as error:
                    note("gave up", f"{error}, with {len(seen)} of {len(solutions)} solutions seen")
                    return
                except InputError as error:
                    if not str(error).startswith(("no value satisfies", "gave up")):
                        raise
                    if solutions:
                        topic = "gave up" if str(error).startswith("gave up") else "wrong sample"
                        note(topic, f"{str(error)[:120]} But there is {min(solutions)}.")
                    return
                seen.update(map(normal, set(answer.values)))
                if extra := seen - solutions:
                    note("wrong sample", f"{sorted(extra)} are not solutions")
                elif seen != solutions and len(solutions) <= FEW:
                    if (count, size) != DRAWS[-1]:
                        continue
                    note("unreached", f"{sorted(solutions - seen)} never came")
            return

    def derive(self):
        with self.asking(None, "derive()"):
            derivation = self.file.derive()
            self.report.totals["derived"] += len(derivation.derived)
            for skip in derivation.skipped:
                topic = "endless" if ENDLESS in skip.reason else "not derived"
                self.note(topic, skip.relation, f"{skip.kind} {skip.spec}", skip.reason)
            met = {entry.relation for entry in (*derivation.derived, *derivation.skipped)}
            for name in sorted(self.maker.tables.keys() - met):
                self.note("not derived", name, "derive()", "the relation was left out")
