"""Working with a learner's own code, which may be unusual, unfinished or broken."""
