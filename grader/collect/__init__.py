"""Collect: an LMS's download, a plain folder or the exchange, into submitted/."""

from grader.collect.download import collect
from grader.collect.handin import Collected

__all__ = ["Collected", "collect"]
