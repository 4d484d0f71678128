"""Finding the laws that an implementation obeys, and adding theorems to a file."""
