"""The problems of the practice and the project, whose checks are written in their notebooks."""
