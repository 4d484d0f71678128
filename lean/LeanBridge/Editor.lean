import LeanBridge.Editor.Deriving
import LeanBridge.Editor.Queries

/-! The editor commands. They run the Python tool whenever the file is elaborated. -/
