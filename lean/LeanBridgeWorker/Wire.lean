module
public import Lean.Data.Json

/-!
Messages to and from Python as JSON. A constructor is an object with its name under `tag`, beside its
fields, which is the form in which msgspec reads and writes unions.
-/

namespace LeanBridge.Worker
open Lean

/-- A value of an inductive type that derives `ToJson`. -/
public def encode [ToJson α] (message : α) : Json :=
  let json := toJson message
  let tag := json.getTag?.getD ""
  ((json.getObjVal? tag).toOption.getD (.mkObj [])).setObjVal! "tag" tag

/-- Derived decoders ignore unknown fields and read missing ones as `none`, so they are compared with what was read. -/
public partial def requireSameFields : (given read : Json) → Except String Unit
  | .obj given, .obj read => do
    for (name, _) in given do unless read.contains name do throw s!"unknown field `{name}`"
    for (name, value) in read do
      let some sent := given[name]? | throw s!"missing field `{name}`"
      requireSameFields sent value
  | .arr given, .arr read => (given.zip read).forM fun (sent, value) => requireSameFields sent value
  | _, _ => pure ()

/-- The inverse of `encode`. Fails on an unknown constructor, and on an unknown or missing field. -/
public def decode [FromJson α] [ToJson α] (json : Json) : Except String α := do
  let tag ← json.getObjValAs? String "tag"
  let fields := (← json.getObj?).erase "tag"
  Except.mapError (s!"malformed request `{tag}`: {·}") do
    let message : α ← fromJson? (if fields.isEmpty then .str tag else .mkObj [(tag, .obj fields)])
    requireSameFields json (encode message)
    return message

end LeanBridge.Worker
