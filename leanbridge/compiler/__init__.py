"""From relations to Lean code: their description, a plan for each, and the emitted text."""
