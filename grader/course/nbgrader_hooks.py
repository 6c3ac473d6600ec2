"""What a course's nbgrader_config.py calls, so that nbgrader's own commands suit the course."""

from traitlets.config import Config


def configure(c: Config) -> None:
    """Adjust nbgrader's settings."""
