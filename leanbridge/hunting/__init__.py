"""Which theorem catches which faulty variant, and after how many tests."""
