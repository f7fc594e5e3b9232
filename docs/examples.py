"""Run the examples in the docs. As a program, write their output and pictures back.

In a `console` block, lines that start with `$ ` are commands and the rest is their output. A last
line of `...` says that the output goes on. `sh` and `python` blocks must succeed. Each page runs
from the top in an empty folder.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_BLOCK = re.compile(r"^```(console|sh|python)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*\n)", re.MULTILINE)
# The set-up commands that CI itself runs, or that take minutes, get a dry run.
_PRELUDE = f"""set -e
make() {{ command make -n -C '{ROOT}' "$@" > /dev/null; }}
"""


def shell(script, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "COLUMNS": "80", "PYTHONIOENCODING": "utf-8"}
    done = subprocess.run(
        ["sh", "-c", _PRELUDE + script],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert done.returncode == 0, f"{script}\n{done.stdout}"
    return done.stdout


def _transcript(block, folder):
    _, *parts = _COMMAND.split(block)
    for command, shown in zip(parts[::2], parts[1::2], strict=True):
        output = shell(command, folder)
        if shown.endswith("...\n"):
            output = "".join(output.splitlines(keepends=True)[: shown.count("\n") - 1]) + "...\n"
        yield f"$ {command}{output}"


def rerun(page, folder):
    """The page's text, with the output that its commands give now."""

    def replace(match):
        language, block = match.groups()
        if language == "console":
            return f"```console\n{''.join(_transcript(block, folder))}```"
        shell(block if language == "sh" else f"python - <<'END'\n{block}END", folder)
        return match[0]

    return _BLOCK.sub(replace, page.read_text(encoding="utf-8"))


def _keep_pictures(folder):
    from PIL import Image

    shutil.rmtree(ROOT / "docs" / "pictures", ignore_errors=True)
    (ROOT / "docs" / "pictures").mkdir()
    for picture in Path(folder).glob("*/*.png"):
        small = Image.open(picture).convert("RGB").quantize(256)
        small.save(ROOT / "docs" / "pictures" / picture.name, optimize=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for page in PAGES:
            page.write_text(rerun(page, tempfile.mkdtemp(dir=scratch)), encoding="utf-8")
        _keep_pictures(scratch)
