"""Running theorems: finding, shrinking and confirming counterexamples."""
