"""The bridge to Lean: load a file, extract from it, elaborate more text, and run jobs."""

from leanbridge.lean.bridge.loading import Loaded
from leanbridge.lean.bridge.source import Source
from leanbridge.lean.bridge.worker import Worker
from leanbridge.lean.toolchain.sources import runtime_text

__all__ = ["Loaded", "Source", "Worker", "runtime_text"]
