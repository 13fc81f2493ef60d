"""Print the lowest version of each dependency that pyproject.toml allows, as constraints for pip."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]
for requirement in [*project["dependencies"], *extras["openspiel"], *extras["pettingzoo"]]:
    if ";" in requirement:  # It only narrows another, on one platform.
        continue
    assert ">=" in requirement, f"{requirement} has no lower bound"
    print(requirement.partition(",")[0].replace(">=", "=="))
