/-! Imports between packages. The graph has a cycle, so a plain search for a path would not end. -/

abbrev Graph := List (String × String)

inductive DependsOn (g : Graph) : String → String → Prop where
  | direct : (a, b) ∈ g → DependsOn g a b
  | through : DependsOn g a b → DependsOn g b c → DependsOn g a c

def packages : Graph :=
  [("app", "http"), ("http", "log"), ("log", "config"), ("config", "http"), ("log", "time")]
