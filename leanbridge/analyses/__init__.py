"""One package for each question. They use each other only through `__init__`, `results` and
`report`.
"""
