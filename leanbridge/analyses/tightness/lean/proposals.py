"""Inputs and outputs beyond the bounds, made by changing values that are at hand."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, product, zip_longest
from random import Random

from leanbridge.analyses.tightness.lean import variations
from leanbridge.analyses.tightness.lean.bounded import Headroom, Setting
from leanbridge.analyses.tightness.lean.variations import Change, Path, anywhere, everywhere, put
from leanbridge.runtime.values import CONSTRUCTOR, NUMBER, SEQUENCE, Row, Value, number, string

SEEDS = 40
"""Of the inputs within the bounds, as starting points."""
PER_STATED, PER_USUAL, MIXED = 12, 3, 50
"""The inputs for each landmark, and those that come from several changes."""
SCANNED, COMBINED = 1000, 256
ROUND_NUMBERS = (1000, 10**4, 10**6, 2**32)
MOST_OUTPUTS, LEAST_OUTPUTS, OUTPUT_NODES = 120, 16, 3000
SMALLEST_OUTPUTS = 24
_WIDTHS = range(2, 129)


def _in_turn[T](sources: Iterable[Iterable[T]]) -> Iterator[T]:
    return (each for turn in zip_longest(*sources) for each in turn if each is not None)


class Proposals:
    """The same on every run, since chance has a fixed seed here."""

    def __init__(self, setting: Setting, n: int, inputs: Sequence[Row]) -> None:
        self._setting, self._evaluation, self._n = setting, setting.evaluation, n
        self._target, self._marks = setting.reading.unknowns[0], setting.landmarks
        self._inputs, self._chance = inputs, Random(0)

    def tree(self, row: Row) -> Value:
        pairs = zip(self._target.inputs, row, strict=True)
        return Value(SEQUENCE, "(", tuple(self._evaluation.trees(s, [v])[0] for s, v in pairs))

    def row(self, tree: Value) -> Row | None:
        """None if it is no input of the target's types."""
        pairs = zip(self._target.inputs, tree.parts, strict=False)
        row = tuple(value for sort, part in pairs for value in self._evaluation.read(sort, [part]))
        return row if len(row) == len(tree.parts) == len(self._target.inputs) else None

    @cached_property
    def _seeds(self) -> list[Value]:
        """Those that meet the precondition come first, but there may be none."""
        columns = self._setting.columns(self._target, self._n)
        free = [tuple(map(self._chance.choice, columns)) for _ in range(SEEDS // 4 * all(columns))]
        some = self._chance.sample(range(len(self._inputs)), min(len(self._inputs), SEEDS))
        rows = [*self._inputs[:4], *(self._inputs[index] for index in sorted(some)), *free]
        return list(map(self.tree, dict.fromkeys(rows)))

    @cached_property
    def _sites(self) -> list[list[tuple[Value, Path, Value]]]:
        """The nodes of the seeds, by slot."""
        slots: dict[tuple[Path, str], list[tuple[Value, Path, Value]]] = {}
        for seed in self._seeds:
            for path, slot, node in variations.places(seed):
                slots.setdefault((slot, node.kind), []).append((seed, path, node))
        return list(slots.values())

    def _rows(self, trees: Iterable[Value]) -> Iterator[Row]:
        return (row for row in map(self.row, dict.fromkeys(trees)) if row is not None)

    def _changed(self, change: Change, sites: Sequence[tuple[Value, Path, Value]]) -> list[Value]:
        """At the first of the sites that it is for, and at some others."""
        fit = list(islice((site for site in sites if change(site[2])), SEEDS))
        chosen = [*fit[:1], *self._chance.sample(fit, min(len(fit), 3))]
        return [put(seed, path, new) for seed, path, node in chosen for new in change(node)]

    def _at_landmark(self, change: Change, most: int) -> Iterator[Row]:
        """In one slot at a time, and in all at once, as a precondition may need."""
        seeds = self._chance.sample(self._seeds, min(len(self._seeds), 3))
        whole = [new for seed in seeds if (new := everywhere(seed, change)) != seed]
        trees = _in_turn([*(self._changed(change, sites) for sites in self._sites), whole])
        return islice(filter(self._setting.admits, self._rows(trees)), most)

    def _extremes(self) -> Iterator[Row]:
        """Both ends and the middle of each fixed-width number, whose upper half may be negative."""
        if all(sort.kind != "ordinal" for sort in self._setting.reading.sorts):
            return
        for sites in self._sites:
            seed, path, node = sites[0]

            def fits(value: int, seed: Value = seed, path: Path = path) -> bool:
                return self.row(put(seed, path, number(value))) is not None

            if node.kind != NUMBER or fits(2**_WIDTHS.stop):
                continue
            count = next(2 ** (width - 1) for width in _WIDTHS if not fits(2**width - 1))
            below = [count - each for each in self._marks.around_constants() if 0 < each < count]
            for value in (count - 1, count // 2, count // 2 - 1, *below):
                if value <= self._marks.reach:
                    trees = self._changed(variations.to_number(value), sites)
                    yield from filter(self._setting.admits, self._rows(trees))

    def _at_made_extremes(self) -> Iterator[Row]:
        """The values that a `MadeFrom` instance singles out, such as NaN or the least `Int32`."""
        for number_of_sort, sort in enumerate(self._setting.reading.sorts):
            values = self._evaluation.extremes(number_of_sort) if sort.kind == "made" else []
            for tree in self._evaluation.trees(number_of_sort, values):
                if max(map(abs, variations.numbers_in(tree)), default=0) <= self._marks.reach:
                    yield from self._at_landmark(variations.to_alike(tree), PER_USUAL)

    def _mixed(self) -> Iterator[Value]:
        """Without end. Most changes are small, since most cases lie just beyond the bounds."""
        parts = [node for seed in self._seeds for node in seed.nodes() if node.kind == CONSTRUCTOR]
        grafts = self._chance.sample(parts, min(len(parts), 6))
        near = [
            *self._marks.numbers(range(self._n + 3)),
            *self._marks.lengths(range(self._n + 3)),
            *[variations.by_adding(1), variations.to_one_of(grafts)] * 4,
        ]
        far = [*self._marks.stated(), *self._marks.usual()]
        while self._seeds:
            tree, left = self._chance.choice(self._seeds), self._chance.randint(2, 4)
            for _ in range(8 * left):
                change = self._chance.choice(far if self._chance.random() < 0.3 else near)
                if left and (options := list(anywhere(tree, change))):
                    tree, left = self._chance.choice(options), left - 1
            yield variations.numbered(tree, 0) if self._chance.random() < 0.2 else tree

    def inputs(self) -> Iterator[Row]:
        """New ones that meet the precondition. Each landmark has a turn before any has another."""
        mixed = (row for tree in islice(self._mixed(), 8 * MIXED) for row in self._rows([tree]))
        admitted = islice(filter(self._setting.admits, mixed), MIXED)
        sources = [
            self._extremes(),
            *[self._at_made_extremes()] * 4,
            *(self._at_landmark(change, PER_STATED) for change in self._marks.stated()),
            *(self._at_landmark(change, PER_USUAL) for change in self._marks.usual()),
            *[admitted] * 10,
        ]
        seen = set(self._inputs)
        for row in _in_turn(sources):
            if row not in seen:
                seen.add(row)
                yield row

    def at_several_constants(self) -> Iterator[Row]:
        """With a constant in each place for a number, whether or not it meets the precondition."""
        seed = max(self._seeds, key=lambda each: len(variations.numbers_in(each)), default=None)
        constants = [each for each in self._marks.constants if self._n <= each <= self._marks.reach]
        if seed is None or not constants:
            return
        slots = {slot: path for path, slot, node in variations.places(seed) if node.kind == NUMBER}
        exact = list(product(constants[:6], repeat=min(len(slots), 4)))
        near = [
            [
                (self._chance.choice(constants) + self._chance.randint(-1, 1))
                * self._chance.choice((1, 1, -1))
                for _ in slots
            ]
            for _ in range(COMBINED)
        ]
        for numbers in (*exact[:COMBINED], *near) if len(slots) > 1 else ():
            tree = seed
            for path, value in zip(slots.values(), numbers, strict=False):
                tree = put(tree, path, number(value))
            yield from self._rows([tree])

    def scan(self) -> Iterator[Row]:
        """Many more, whether or not they meet the precondition: for what is quick to evaluate."""
        numbers = self._marks.numbers([*ROUND_NUMBERS, *range(SCANNED)])
        columns = self._setting.columns(self._target, self._n)
        yield from islice(product(*(column[:3] for column in columns)), SEEDS)
        counted = (
            put(seed, path, new)
            for change in (*self._marks.stated(), *numbers)
            for seed, path, node in (self._chance.choice(sites) for sites in self._sites)
            for new in change(node)
        )
        for tree in chain(self._seeds, islice(counted, 4 * SCANNED), islice(self._mixed(), 300)):
            yield from self._rows([tree])

    @cached_property
    def _smallest(self) -> list[int]:
        limits = self._setting.output_limits(self._target, Headroom.over(self._n))
        return self._setting.spaces.values(self._target.output, limits)[:SMALLEST_OUTPUTS]

    def output_trees(self, outputs: Sequence[int]) -> list[Value]:
        return self._evaluation.trees(self._target.output, outputs)

    def _outputs(self, trees: Iterable[Value]) -> list[int]:
        """As many as are quick to evaluate."""
        kept, nodes = dict[Value, None](), 0
        for tree in trees:
            if len(kept) >= (LEAST_OUTPUTS if nodes > OUTPUT_NODES else MOST_OUTPUTS):
                break
            nodes += sum(1 for _ in tree.nodes()) * (tree not in kept)
            kept[tree] = None
        return list(dict.fromkeys(self._evaluation.read(self._target.output, list(kept))))

    def filled_with(self, sort: int, items: Sequence[int]) -> list[int]:
        """The output that has these items, if it is a list, an array or a string of their type."""
        empty, trees = self.output_trees(self._smallest[:1])[0], self._evaluation.trees(sort, items)
        return self._outputs([empty._replace(parts=tuple(trees))])

    @property
    def has_list_output(self) -> bool:
        return any(tree.is_list for tree in self.output_trees(self._smallest[:1]))

    def likely(self, row: Row, hints: Sequence[tuple[int, int]]) -> list[int]:
        """What the target's body gives, and those hints that have the type of a result."""
        body = self._setting.body
        found = [] if body is None else self._evaluation.apply(body, [row])
        found += [value for sort, value in hints if sort == self._target.output]
        return [value for value in dict.fromkeys(found) if value is not None]

    def outputs(self, row: Row, hints: Sequence[tuple[int, int]]) -> list[int]:
        """Candidates for one input: the likely ones, what the input holds, and changes to those."""
        likely, given = self.likely(row, hints), self.tree(row)
        hinted = [self._evaluation.trees(sort, [value])[0] for sort, value in hints]
        held = [node for _, _, node in variations.places(given)]
        seeds = self.output_trees([*likely, *self._outputs([*hinted, *held])[:6]])
        numbers = [each for tree in (*hinted, given) for each in variations.numbers_in(tree)][:8]
        own = [*self._marks.numbers(numbers), *self._marks.lengths(numbers)]
        small = self.output_trees(self._smallest[:4])
        changed = _in_turn([self._near(seeds), self._far([*seeds, *small], own)])
        return list(
            dict.fromkeys([*likely, *self._outputs(chain(seeds, changed)), *self._smallest])
        )

    def around(self, outputs: Sequence[int], changes: Sequence[Change] = ()) -> list[int]:
        """Candidates that could pass for these. A constant is added to a number, as `%` allows."""
        trees = self.output_trees(outputs)
        within = [each for each in self._marks.constants if 1 < each <= self._marks.reach]
        added = [variations.by_adding(sign * each) for each in within[-6:] for sign in (1, -1)]
        words = [string(word) for word in self._marks.words]
        far = self._far(trees, [*changes, *added])
        return self._outputs(chain(_in_turn([self._near(trees), far]), words))

    @staticmethod
    def _near(trees: Sequence[Value]) -> Iterator[Value]:
        return _in_turn(anywhere(tree, variations.slightly) for tree in trees)

    def _far(self, trees: Sequence[Value], changes: Sequence[Change]) -> Iterator[Value]:
        def results(change: Change) -> Iterator[Value]:
            for tree in trees:
                if (whole := everywhere(tree, change)) != tree:
                    yield from (whole, *islice(anywhere(tree, change), 4))

        return _in_turn(map(results, (*changes, *self._marks.stated(), *self._marks.usual())))
