import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_conda_gets_every_package_that_pip_does():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = {*project["dependencies"], *project["optional-dependencies"]["dev"]}
    listed = re.findall(r"(?m)^  - (\S+)", (ROOT / "environment.yml").read_text(encoding="utf-8"))
    # Those for one platform alone come from pip, with the course itself.
    everywhere = {line for line in wanted if "sys_platform" not in line}
    assert everywhere - {line.replace("-base", "") for line in listed} == set()
