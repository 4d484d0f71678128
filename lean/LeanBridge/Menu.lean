module

public import LeanBridge.Gen

/-! Choosing among the rules of a relation, and backing out of a choice. -/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge

/-- What a rule means for finishing a value. -/
inductive Growth where
  /-- It has no recursive premise. -/
  | stops
  /-- Its recursive premises work on a smaller input, so it cannot be applied for ever. -/
  | shrinks
  | grows
  deriving BEq, Inhabited

def Growth.code : Growth → UInt32
  | .stops => 0
  | .shrinks => 1
  | .grows => 2

/--
The orders in which to try a relation's rules, shuffled once so that a choice costs one lookup.

`table` holds `rows` orders for growing a value (recursive rules first), `rows` for finishing it
(cheapest first) and one of the rules that stop. An entry is `4 * rule + growth`, and each order
takes `width` entries and ends with `Menu.endOfRow`.
-/
structure Menu where
  names : Array String
  table : Array UInt32
  rows : UInt32
  width : UInt32
  /-- Spending more makes the value no larger: the input bounds it, or the rules only move on. -/
  bounded : Bool
  /-- It is chosen from only once, so under a large budget an early stop would mostly repeat a small value. -/
  once : Bool
  deriving Inhabited

namespace Menu

@[inline] def endOfRow : UInt32 := 3

/-- A shuffle that starts with each entry in turn as `row` runs on, so that none is starved. -/
def shuffled (entries : Array UInt32) (row : Nat) : Array UInt32 := Id.run do
  let mut entries := entries.swapIfInBounds 0 (row % entries.size)
  for i in [1:entries.size] do
    let r := Gen.mix (Gen.nextSeed (row * 65537 + i).toUInt64)
    entries := entries.swapIfInBounds i (i + r.toNat % (entries.size - i))
  return entries

/-- A rule of weight `n` stands on the menu `n` times, and one of weight 0 last among its like. -/
def of (rules : List (String × Growth)) (weights : List Nat := []) (bounded once := false) : Menu := Id.run do
  let listed (copies : Nat → Nat) := rules.toArray.zipIdx.flatMap fun ((_, growth), i) =>
    Array.replicate (copies (weights.getD i 1)) (4 * i.toUInt32 + growth.code)
  let (usual, reserve) := (listed id, listed (1 - ·))
  let entries := usual ++ reserve
  let order (kinds : List Growth) (row : Nat) :=
    let those (entries : Array UInt32) := entries.filter fun entry => kinds.any (·.code == entry &&& 3)
    shuffled (those usual) row ++ those reserve
  let rows := max 60 (2 * entries.size)
  let mut table := #[]
  for row in [0:rows] do
    table := (table ++ order [.shrinks, .grows] row ++ order [.stops] row).push endOfRow
  for row in [0:rows] do
    table := (table ++ order [.stops] row ++ order [.shrinks] row ++ order [.grows] row).push endOfRow
  return {
    names := rules.toArray.map (·.1), table := (table ++ order [.stops] 0).push endOfRow
    rows := rows.toUInt32, width := entries.size.toUInt32 + 1, bounded := bounded || once, once }

@[inline] def entry (menu : Menu) (cursor : UInt32) : UInt32 := menu.table.getD cursor.toNat endOfRow

/-- Where to start in the table, given the state that `Gen.State.enter` left. -/
def first (menu : @& Menu) (s : @& Gen.State) : UInt32 :=
  let r := Gen.mix s.seed
  let row := (Gen.scaleBits r menu.rows.toUInt64).toUInt32
  let finishing := s.size ≤ 0 || (menu.bounded && s.stopsEarly && r &&& 3 == 0 && (!menu.once || s.size ≤ 128 || r &&& 60 == 0))
  (if finishing then menu.rows + row else row) * menu.width

/-- Where to go on after a rule missed. Without patience only the rules that stop are left. -/
def next (menu : @& Menu) (cursor goal : UInt32) (s : @& Gen.State) : UInt32 :=
  if s.patience == 0 && s.goals != goal && menu.entry cursor &&& 3 != 0 then 2 * menu.rows * menu.width
  else cursor + 1

end Menu

namespace Gen

def State.enter (s : State) : State := { s with seed := nextSeed s.seed, goals := s.goals + 1 }

@[inline] def State.affords (s : State) (entry : UInt32) : Bool :=
  entry &&& 3 != 2 || s.size > 0 || (s.patience > 0 && s.size > -s.overdraft)

/-- A rule pays for its first recursive premise; past the budget, with overdraft and patience. -/
def State.charge (s : State) (entry : UInt32) : State :=
  if entry &&& 3 == 0 then s
  else if s.size > 0 then { s with size := s.size - 1 }
  else if entry &&& 3 == 2 then { s with size := s.size - 1, patience := s.patience - 1 }
  else s

@[noinline] def State.record (s : State) (menu : @& Menu) (entry goal : UInt32) : State :=
  { s with trace := (goal, menu.names[(entry >>> 2).toNat]!) :: s.trace }

/-- Another rule might have served as well, so what misses after this proves nothing. -/
def State.commit (s : State) (menu : @& Menu) (entry goal : UInt32) : State :=
  if s.tracing then { s.record menu entry goal with exhaustive := false }
  else if s.exhaustive then { s with exhaustive := false }
  else s

/-- Undoes a rule that missed. One that missed before entering another goal costs nothing. -/
def State.abandon (s : State) (size : Int32) (goal : UInt32) : State :=
  if s.goals == goal then { s with size }
  else { s with
    size, trace := s.trace.dropWhile (·.1 > goal), patience := max s.patience 1 - 1
    exhaustive := s.exhaustive && s.patience > 1 }

/-- How often to go through the rules again when chance, not the goal, may be why they missed. -/
@[inline] def rounds : UInt32 := 8

@[specialize] partial def tryRules (menu : @& Menu) (rule : Nat → Gen α) (cursor round : UInt32) (seed : UInt64) :
    Gen α := fun s =>
  let entry := menu.entry cursor
  if entry == Menu.endOfRow || !s.affords entry then
    if s.seed == seed || s.exhaustive || s.patience == 0 || round == rounds then
      .missed { s with exhaustive := s.exhaustive && entry == Menu.endOfRow }
    else
      let s := { s.enter with patience := s.patience - 1 }
      tryRules menu rule (menu.first s) (round + 1) s.seed s
  else
    let size := s.size
    let goal := s.goals
    match rule (entry >>> 2).toNat (s.charge entry) with
    | .found a s => .found a (s.commit menu entry goal)
    | .missed s =>
      let s := s.abandon size goal
      tryRules menu rule (menu.next cursor goal s) round seed s

/-- Applies one of the rules on the menu, by number. -/
@[inline] def oneOf (menu : Menu) (rule : Nat → Gen α) : Gen α := fun s =>
  let s := s.enter
  tryRules menu rule (menu.first s) 0 s.seed s

end Gen
end LeanBridge
end
