"""Defaults and limits that the command line and the Python interface share."""

DEFAULT_COUNT = 20
DEFAULT_SIZE = 20
DEFAULT_FUEL = 5_000_000
"""The steps of one search: a few seconds' work."""
DEFAULT_SECONDS = 600

MAX_SECONDS = 1_000_000
MAX_JOBS = 1024
MAX_MUTANTS = 1000
MAX_SIZE = 100_000
MAX_SEED = 2**64 - 1
MAX_WEIGHT = 100

DEFAULT_TESTS = 10_000
DEFAULT_TEST_SIZE = 40
DEFAULT_TEST_SECONDS = 20
"""The time for the tests of one theorem."""
DEFAULT_TEST_FUEL = 20_000
"""The steps of the search for one proof of a conclusion."""
DEFAULT_RUNS = 100
DEFAULT_MUTANTS = 40

DEFAULT_EPSILON = 0.15
MAX_BOUND = 50

DEFAULT_TERM_SIZE = 7
MAX_TERM_SIZE = 12

DEFAULT_ROUNDS = 4
DEFAULT_PROPOSALS = 5
"""The theorems that are read from one reply."""
DEFAULT_TEMPERATURE = 0.7
DEFAULT_TOKENS = 2048
DEFAULT_MODEL_SECONDS = 180
DEFAULT_KEY_VARIABLE = "LEANBRIDGE_API_KEY"
MAX_ROUNDS = 100
