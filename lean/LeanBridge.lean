module

public import LeanBridge.Buckets
public import LeanBridge.Value
public import LeanBridge.Gen
public import LeanBridge.Menu
public import LeanBridge.Arbitrary
public import LeanBridge.Search
public import LeanBridge.Deepening
public import LeanBridge.Enum
public import LeanBridge.Exact
public import LeanBridge.Ordinal
public import LeanBridge.Rewrites
public import LeanBridge.Inverses
public import LeanBridge.Steps
public import LeanBridge.Table
public import LeanBridge.Unify.Term
public import LeanBridge.Unify.Solve
public import LeanBridge.Unify.Random
public import LeanBridge.SuchThat
public import LeanBridge.Job.Decode
public import LeanBridge.Job.Encode
public import LeanBridge.Job.Serving
public import LeanBridge.Job.Messages
public import LeanBridge.Job.Relations
public import LeanBridge.Testing.Wire
public import LeanBridge.MadeFrom
public import LeanBridge.Numbers
public import LeanBridge.Floats
public import LeanBridge.Testing.Fun
public import LeanBridge.Testing.Variant
public import LeanBridge.Testing.Property
public import LeanBridge.Testing.Messages
public import LeanBridge.Testing.Tasks
public import LeanBridge.Tables.Messages
public import LeanBridge.Tables

public section

/-- The runtime's version. Its presence tells the tool that a file already imports a runtime. -/
def LeanBridge.version : String := "0.2.0"

end
