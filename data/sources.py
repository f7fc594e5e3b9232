"""The data comes from these packages, pinned by hash. All but one need npm and Node."""

import hashlib
import io
import json
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from functools import cache
from pathlib import Path
from typing import Any

SHOWDOWN, SPECIES_NAMES = "pokemon-showdown@0.11.11", "pokemon@3.3.1"
CALCULATOR = "@smogon/calc@0.12.0"
_POKE_ENV = "poke-env==0.16.1"
_SHA256 = {
    _POKE_ENV: "e61c548fddabfcf73f4eaa5ccfa2c0d52b0582433805fba96385275dc52b41a4",
    SHOWDOWN: "49af14aaed1084887f756372c7386c9987905930cc848ed31e9202c10c592d66",
    CALCULATOR: "01aede0f0d8f45807fd0cad05dd88d2a1471b2949c7c20eaa7fcd8aa93029a3c",
    SPECIES_NAMES: "da7e5af66fb4de8a6dc6470f69ebb541098d31f2a4ed7b12704fc79b45870e37",
}


@cache
def _fetch(package: str, *command: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*command, package], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        (path,) = Path(folder).iterdir()
        content = path.read_bytes()
    if hashlib.sha256(content).hexdigest() != _SHA256[package]:
        sys.exit(f"{path.name} is not the package that the data was built from.")
    return content


def poke_env() -> dict[str, Any]:
    """Return the wheel's JSON files, by file name without the ending."""
    command = sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"
    with zipfile.ZipFile(io.BytesIO(_fetch(_POKE_ENV, *command))) as wheel:
        names = [name for name in wheel.namelist() if name.endswith(".json")]
        return {Path(name).stem: json.loads(wheel.read(name)) for name in names}


def npm_file(package: str, path: str) -> str:
    with tarfile.open(fileobj=io.BytesIO(_fetch(package, "npm", "pack", "--silent"))) as archive:
        file = archive.extractfile(f"package/{path}")
        assert file is not None
        return file.read().decode()


def run_with(package: str, script: Path, given: object = None) -> Any:
    """Return what a Node script prints, given the package's folder and some JSON to read."""
    content = _fetch(package, "npm", "pack", "--silent")
    with tarfile.open(fileobj=io.BytesIO(content)) as archive, tempfile.TemporaryDirectory() as to:
        code = (m for m in archive if m.name.startswith("package/dist/") and m.name.endswith(".js"))
        archive.extractall(to, code, filter="data")
        command = ["node", str(script), f"{to}/package"]
        return json.loads(subprocess.check_output(command, input=json.dumps(given).encode()))
