import LeanBridgeExtract
import LeanBridgeWorker.Server

/-! The worker's entry point. Nothing else in the worker imports the extractor, so editing it rebuilds little. -/

def main (arguments : List String) : IO UInt32 :=
  LeanBridge.Worker.serve (LeanBridge.Extract.respond (keepsScopes := false)) arguments
