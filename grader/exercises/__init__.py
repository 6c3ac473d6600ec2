"""The course's exercises, one module a chapter, and what it takes to write another."""

from grader.exercises.definition import FITTERS, PRODUCTS, Exercise

__all__ = ["FITTERS", "PRODUCTS", "Exercise"]
