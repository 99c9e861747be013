"""Stage 4: what goes back to the instructor, the students and the LMS."""
