"""A Lake project as a whole: setting it up, its configuration, and checking both."""
