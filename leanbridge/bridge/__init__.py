"""The bridge to Lean: load a file, extract from it, elaborate more text, and run jobs."""

from leanbridge.bridge.loading import Loaded
from leanbridge.bridge.source import Source
from leanbridge.bridge.worker import Worker
from leanbridge.toolchain.sources import runtime_text

__all__ = ["Loaded", "Source", "Worker", "runtime_text"]
