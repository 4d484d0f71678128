"""The intermediate representation: what Lean says about a file, as plain data."""
