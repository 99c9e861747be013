"""Stage 3: a mark for each student, from their files and from the markers."""
