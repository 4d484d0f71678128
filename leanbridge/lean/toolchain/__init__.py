"""Finding or installing Lean, and building our own Lean code with it."""
