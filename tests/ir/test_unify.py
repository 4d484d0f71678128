from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from leanbridge.compiler.ir.code import Code
from leanbridge.compiler.ir.terms import Call, Ctor, Substitution, Type, Var, number, offset
from leanbridge.compiler.ir.unify import Unifier, clash

from ..support import NAT

SHAPE = Type(Code("Shape"), 2)
A, B, M, N = Var("a", SHAPE), Var("b", SHAPE), Var("m", NAT), Var("n", NAT)


def build(name, *args):
    return Ctor(name, args, Code(name), ("field",) * len(args), SHAPE)


TIP = build("tip")

numbers = st.builds(offset, st.sampled_from([M, N, number(0, NAT)]), st.integers(0, 2))
shapes = st.recursive(
    st.sampled_from([A, B, TIP]) | st.builds(build, st.just("label"), numbers),
    lambda parts: st.builds(build, st.just("fork"), parts, parts),
    max_leaves=4,
)


def instances():
    small = [TIP, build("fork", TIP, TIP), build("label", number(1, NAT))]
    for a, b, m, n in product(small, small, range(3), range(3)):
        yield Substitution({"a": a, "b": b, "m": number(m, NAT), "n": number(n, NAT)})


@settings(derandomize=True, deadline=None, max_examples=200)
@given(shapes, shapes)
def test_a_unifier_is_found_if_there_is_one_and_is_most_general(left, right):
    unifier = Unifier()
    solutions = [ground for ground in instances() if ground.term(left) == ground.term(right)]
    if not unifier.unify(left, right):
        assert solutions == []
        return
    assert not clash(left, right)
    assert unifier.substitution.term(left) == unifier.substitution.term(right)
    for ground, variable in product(solutions, [A, B, M, N]):
        assert ground.term(unifier.substitution.term(variable)) == ground.term(variable)


def test_a_term_cannot_hold_itself():
    assert not Unifier().unify(A, build("fork", A, TIP))
    assert not Unifier().unify(N, offset(N, 1))


def test_an_offset_is_subtracted():
    unifier = Unifier()
    assert unifier.unify(offset(N, 2), number(5, NAT))
    assert unifier.bindings == {"n": number(3, NAT)}
    assert not Unifier().unify(offset(N, 2), number(1, NAT))


def test_calls_and_rigid_variables_are_left_as_equations():
    call, unifier = Call(Code("mirror t"), SHAPE, (), None, None, None), Unifier(rigid={"a"})
    assert unifier.unify_all([call, A], [TIP, TIP])
    assert (unifier.bindings, unifier.residue) == ({}, [(call, TIP), (A, TIP)])
