"""The lessons' checks: their exercises, and what they ask of the assignment's parts."""
