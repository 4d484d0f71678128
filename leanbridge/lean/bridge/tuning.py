"""The environment variables under which the worker and native jobs run."""

import os

# A stack of 1 GiB, of which only the part in use takes memory.
_STACK_KB = 1 << 20

# conda-forge's Lean allocates with glibc. One heap that grows in large steps of huge pages, and
# longer free lists, save it a fifth of its CPU time. Other C libraries ignore these.
_MALLOC = ("arena_max=1", f"top_pad={64 << 20}", "tcache_count=4000", "hugetlb=1")


def tuning(stack_kb: int | None = None) -> dict[str, str]:
    tunables = [f"glibc.malloc.{setting}" for setting in _MALLOC]
    if users := os.environ.get("GLIBC_TUNABLES"):
        tunables.append(users)
    return {
        "LEAN_STACK_SIZE_KB": str(stack_kb or _STACK_KB),
        "LEAN_BACKTRACE": "0",
        "GLIBC_TUNABLES": ":".join(tunables),
    }
