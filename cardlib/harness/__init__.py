"""Runs, traces and judges one learner's program against a rubric. It knows no subject."""
