"""Stage 2: run one file in a process of its own, and judge it."""
