from leanbridge import LeanFile

from ..support import verdicts

SOURCE = """\
inductive Light where
  | on | off

def Light.flip : Light → Light
  | .on => .off
  | .off => .on

inductive Lit : Light → Prop where
  | on : Lit .on

theorem flip_off (l : Light) (h : Lit l) : l.flip = .off := sorry
"""


def test_declarations_come_in_order_with_their_places(folder):
    with LeanFile(folder.write("Lights.lean", SOURCE)) as file:
        declarations = file.declarations()
    assert [(d.kind, d.name, d.position.line) for d in declarations] == [
        ("type", "Light", 1),
        ("definition", "Light.flip", 4),
        ("relation", "Lit", 8),
        ("theorem", "flip_off", 11),
    ]
    statement = declarations[-1].statement
    assert [premise.code.render() for premise in statement.hypotheses] == ["Lit l"]
    assert [argument.variable.code.render() for argument in statement.variables] == ["l"]


def test_an_edit_is_noticed_and_an_error_is_survived(folder):
    with LeanFile(folder.write("Lights.lean", SOURCE)) as file:
        assert verdicts(file, ["Lit .off"]) == {"Lit .off": "fails"}
        folder.write("Lights.lean", SOURCE.replace("Lit .on", "Lit .dim"))
        assert verdicts(file, ["Lit .off"]) != {"Lit .off": "holds"}
        folder.write("Lights.lean", SOURCE.replace("Lit .on", "Lit .off"))
        assert verdicts(file, ["Lit .off"]) == {"Lit .off": "holds"}


def test_progress_counts_the_values(folder):
    events = []
    path = folder.write("Lights.lean", SOURCE)
    with LeanFile(path, progress=lambda *event: events.append(event)) as file:
        assert file.sample("∃ l, Lit l", count=2).values == ("Light.on", "Light.on")
    assert events[-2:] == [("Sampling", 1, 2), ("Sampling", 2, 2)]


def test_calls_share_one_load(folder):
    log = folder.root / "loads"
    path = folder.write("Once.lean", f'#eval do (← IO.FS.Handle.mk "{log}" .append).putStr "x"')
    with LeanFile(path) as file:
        assert [file.check([f"{n} < 1"])[0].verdict for n in (0, 1)] == ["holds", "fails"]
    assert log.read_text() == "x"
