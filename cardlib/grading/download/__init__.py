"""Stage 1: what is in the download, and whose each file is."""
