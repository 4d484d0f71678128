"""What the commands of `lean/LeanBridge/Editor` ask for."""
