"""A printed value is a Lean term for that very value."""

import pytest

from ..support import assert_all_hold, opened

SOURCE = r"""
structure Point where
  x : Int
  y : Int := 0
  deriving DecidableEq

structure Pixel extends Point where
  lit : Bool
  deriving DecidableEq

structure Span where
  lo : Nat
  hi : Nat
  ordered : lo ≤ hi
  deriving DecidableEq

inductive Tagged where
  | mk {tag : Nat} (value : Int)
  | «odd one» (inner : Option (Option Int))
  deriving DecidableEq

inductive Packed where
  | mk {n : Nat} (index : Fin (n + 1))
  deriving DecidableEq

namespace Deep
private inductive Secret where
  | mk (n : Int)
  deriving DecidableEq
end Deep

structure Loud where
  n : Nat
  deriving DecidableEq
instance : Repr Loud := ⟨fun _ _ => "not a term"⟩
"""

TERMS = [
    ("Int", "-5"),
    ("List (Option Int)", "[some (-1), none]"),
    ("String", r'"a\"b\\c\n\t\r\x00é\u2028\u0085😀"'),
    ("List Char", r"""['\'', '\\', '\n', '"', '\x7f']"""),
    ("Pixel", "{ x := -1, y := 2, lit := true }"),
    ("Span", "⟨1, 2, by decide⟩"),
    ("{ n : Nat // n % 2 = 1 }", "⟨3, rfl⟩"),
    ("Tagged", "@Tagged.mk 4 (-2)"),
    ("Tagged", ".«odd one» (some (some (-3)))"),
    ("Packed", "@Packed.mk 5 3"),
    ("Fin 7 × UInt8 × BitVec 4", "(6, 255, 9)"),
    ("(Nat × Int) × Unit", "((1, -1), ())"),
    ("Vector Int 2", "#v[-1, 1]"),
    ("Array (Nat ⊕ String)", '#[.inl 1, .inr ""]'),
    ("Int8", "-128"),
    ("Deep.Secret", ".mk (-1)"),
    ("Loud", "⟨3⟩"),
]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    with opened(tmp_path_factory, SOURCE) as file:
        yield file


@pytest.mark.parametrize(("type", "term"), TERMS, ids=[type for type, _ in TERMS])
def test_a_printed_value_elaborates_back(file, type, term):
    (text,) = file.enumerate(f"fun (a : {type}) => ∃ b, b = a", [term]).values
    assert_all_hold(file, [f"({text} : {type}) = ({term})"])


@pytest.mark.parametrize("type", ["String × Char", "Span × Packed", "{ n : Int // n < -3 }"])
def test_random_values_elaborate(file, type):
    values = file.sample(f"∃ _a : {type}, True", count=30, seed=1).values
    assert len(set(values)) > 10
    assert_all_hold(file, [f"([{', '.join(values)}] : List ({type})).length = 30"])
