"""The commands about relations: the derived module, and the jobs that sample, list and check."""
