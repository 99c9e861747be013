"""An instructor's course file, and the handout and the rubric that follow from it."""
