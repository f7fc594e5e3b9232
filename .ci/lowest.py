"""Print pip constraints that hold each dependency at the floor that pyproject.toml gives it."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"].values()
for requirements in (project["dependencies"], *extras):
    for requirement in requirements:
        if not requirement.startswith(project["name"]):
            name, floor = requirement.split(">=")
            print(f"{name}=={floor}")
