import LeanBridgeExtract.Outline

/-! Whether the errors in a file touch what it says about one function. -/

namespace LeanBridge.Extract
open Lean Meta

/-- The theorems about `target` that an error has spoiled. A score of the others would say too little of it. -/
def spoiledTheorems (target : Name) (chosen : Array String) : MetaM (Array Json) := do
  let env ← getEnv
  let flaws := flawsOf env
  if flaws.errors.isEmpty && flaws.misread.isEmpty && flaws.unread.isEmpty then return #[]
  let isChosen (name : String) := chosen.isEmpty || chosen.any (isCalled name)
  let spoiled (name : String) (start : Position) (reason : String) :=
    obj [("name", name), ("position", positionJson none start), ("reason", reason)]
  let reach (e : Expr) := reachedFrom env e (stopsAt := (· == target))
  let own ← ownConstants
  let leading := (own.map (·.2.name)).push target |>.filter fun name => (reach (.const name [])).contains target
  let mut found := flaws.unread.filterMap fun unread => do
    guard (isChosen unread.name && leading.any fun name => unread.mentions.any (·.isSuffixOf (privateToUserName name)))
    return spoiled unread.name unread.position unread.reason
  for (start, info) in own do
    unless info.name == target || info.isTheorem && !Worker.isExample info.name && isChosen (userName info.name) do continue
    -- A predicate that is the target is itself the specification.
    let isSpecification ← pure (info.name == target) <&&> isPropFormerType info.type
    let reached := if isSpecification then reachedFrom env (.const target []) else (reach info.type).erase target
    unless info.name == target || (reach info.type).contains target do continue
    for name in reached do
      let gap := gapIn env name
      let doubt? := (flaws.misread.find? name).map (s!"`{userName name}`, which {·}")
        <|> if (meaningOf env name).any (fun e => e.hasSyntheticSorry && hasGap e) then some gap else none
      if let some doubt := doubt? then
        found := found.push (spoiled (userName info.name) start s!"it reaches {doubt}")
        break
  return found

end LeanBridge.Extract
