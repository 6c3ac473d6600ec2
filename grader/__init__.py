"""Checks for the course's exercises, and the grader that instructors run with `lsq`."""

from grader.learn.checks import CheckFailed, check, hint, when_ready

__all__ = ["CheckFailed", "check", "hint", "when_ready"]
