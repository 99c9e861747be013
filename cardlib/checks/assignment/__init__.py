"""The assignment's judges, a file for each step, and what they share."""
