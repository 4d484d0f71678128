"""Building and running jobs: what every analysis needs in order to run Lean code."""
