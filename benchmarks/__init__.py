"""Speed against Specimen, as ratios within one run. Run `python -m benchmarks`."""
