import pytest

from leanbridge import PlanOptions
from leanbridge.compiler.planning.modes import natural_modes
from leanbridge.compiler.planning.plan import Compute, Density, Draw, Invoke, Member, Mode, Spread
from leanbridge.compiler.planning.planner import Planner
from leanbridge.lean.bridge import Source, Worker
from leanbridge.lean.bridge.questions import Relations

from ..support import example

SOURCE = (
    example("SearchTree")
    + example("Typing")
    + """
inductive Window : Nat → Prop where
  | mk : 1000 < x → x < 1020 → Window x
inductive Other (k : Nat) : Nat → Prop where
  | mk : x ≠ k → Other k x
inductive Square (n : Nat) : Nat → Prop where
  | mk : x = n * n → Square n x
inductive Among (xs : List Nat) : Nat → Prop where
  | mk : x ∈ xs → Among xs x
inductive Chain : Nat → Nat → Prop where
  | mk : 3 < x → x < y → y < 10 → Chain x y
inductive Mixed : Nat → Prop where
  | never : x < y → y < 5 → 7 < x → Mixed x
  | small : x < 3 → Mixed x
inductive Even : Nat → Prop where
  | zero : Even 0
  | more : Even n → Even (n + 2)
inductive Many : Nat → Prop where
  | mk : Even a → Even b → Even c → a ≠ b → b ∈ [2, 4] → c < a → Many (a + b + c)
"""
)


@pytest.fixture(scope="module")
def reply(tmp_path_factory):
    path = tmp_path_factory.mktemp("plans") / "Plans.lean"
    path.write_text(SOURCE, encoding="utf-8")
    with Worker(Source.locate(path)) as worker:
        worker.load()
        return worker.extract(Relations([], natural=True)).extract


def entry(extract, name):
    return next(declaration.entry for declaration in extract.outline if declaration.name == name)


@pytest.fixture
def plan(reply):
    def plan(name, *outputs, **options):
        extract = reply.copy()
        planner = Planner(extract, PlanOptions(**options))
        return planner.plan(Mode(entry(extract, name), frozenset(outputs)))

    return plan


def choices(rule):
    return [step for step in rule.steps if isinstance(step, Draw | Invoke | Member | Compute)]


def constants(bounds):
    return [b.numerator.constant // b.divisor for b in bounds if not b.numerator.terms]


@pytest.mark.parametrize("scoring", ["default", "worst-leaf", "density"])
def test_the_key_is_drawn_before_the_subtrees_that_it_bounds(plan, scoring):
    _, node = plan("Bst", 2, scoring=scoring).rules
    key, left, right = choices(node)
    assert [type(key), type(left), type(right)] == [Draw, Invoke, Invoke]
    assert (len(key.lows), len(key.highs)) == (1, 1)
    assert left.atom.args[1] == right.atom.args[0] == key.target
    assert Density.CHECKING not in node.densities


def test_two_bounds_are_one_range(plan):
    (rule,) = plan("Window", 0).rules
    (draw,) = choices(rule)
    assert (constants(draw.lows), constants(draw.highs)) == ([1001], [1020])
    assert rule.spread is Spread.FINITE


def test_a_range_takes_account_of_later_premises(plan):
    (rule,) = plan("Chain", 0, 1).rules
    first = choices(rule)[0]
    ranges = {"x": ([4], [9]), "y": ([5], [10])}
    assert (constants(first.lows), constants(first.highs)) == ranges[first.target.code.render()]
    assert Density.CHECKING not in rule.densities


def test_a_disequality_is_left_out_of_the_draw(plan):
    (rule,) = plan("Other", 1).rules
    (draw,) = choices(rule)
    assert [term.code.render() for term in draw.excluded] == ["k"]


def test_an_equation_is_computed(plan):
    square = plan("Square", 1)
    assert not any(isinstance(step, Draw) for step in square.steps())
    assert square.spread is Spread.ONE


def test_membership_picks_from_the_list(plan):
    (rule,) = plan("Among", 1).rules
    (member,) = choices(rule)
    assert isinstance(member, Member)
    assert member.items.code.render() == "xs"


def test_a_contradictory_rule_is_left_out(plan):
    mixed = plan("Mixed", 0)
    assert [rule.name for rule in mixed.impossible] == ["never"]
    assert [rule.rule.name for rule in mixed.rules] == ["small"]


def test_a_syntax_directed_checker_draws_nothing(plan):
    checker = plan("Bst")
    assert checker.callees() == [checker.mode]
    assert not any(isinstance(step, Draw) for step in checker.steps())


def test_each_scoring_is_best_by_its_own_measure(plan):
    default, worst, density = (
        plan("Many", 0, scoring=scoring).rules[0]
        for scoring in ("default", "worst-leaf", "density")
    )
    assert default.cost <= min(worst.cost, density.cost)
    assert max(density.densities) <= min(max(default.densities), max(worst.densities))


def test_the_least_search_limit_still_gives_a_plan(plan):
    (hasty,), (careful,) = plan("Many", 0, search_limit=1).rules, plan("Many", 0).rules
    assert len(choices(hasty)) >= 3
    assert careful.cost <= hasty.cost


@pytest.mark.parametrize(("name", "outputs"), [("Bst", [set(), {2}]), ("Typed", [set(), {2}, {1}])])
def test_natural_modes(reply, name, outputs):
    extract = reply.copy()
    assert [mode.outputs for mode in natural_modes(entry(extract, name), extract)] == outputs


def test_an_added_relation_has_one_number_in_whatever_order_a_try_adds_it(reply):
    relation = next(iter(reply.relations.values()))
    first, second = reply.copy(), reply.copy()
    a, b, b_again = (first.add(relation, origin) for origin in "abb")
    assert [second.add(relation, origin) for origin in "bab"] == [b, a, b_again]
    assert len({a, b, b_again} - reply.relations.keys() - reply.types.keys()) == 3
