"""From a class's submissions to grades.csv and a page of feedback for each student."""

from cardlib.grading.batch import grade

__all__ = ["grade"]
