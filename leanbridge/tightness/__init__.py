"""How much a specification says about a function."""
