"""Results as text, pages and the files that other tools read."""
