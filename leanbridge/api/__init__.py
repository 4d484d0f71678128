"""The typed Python interface, on which the command line stands."""
