"""Install the wheel outside the checkout; check its types, and run the README and the tutorials."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]

# With --warn-unused-ignores, this passes only if mypy rejects the last line.
TYPED_USER_SCRIPT = """
from typing import assert_type

import hsn_nb as hsn

result = hsn.extract_topics(["Bees dance."])
assert_type(result, hsn.Result)
result.nonsense()  # type: ignore[attr-defined]
"""


def run_command(*command: object, directory: Path, show_output: bool = False) -> None:
    """Run `command` in `directory`, with that directory's virtual environment first on PATH."""
    environment = dict(os.environ)
    environment["PATH"] = os.pathsep.join([str(directory / "env/bin"), os.environ["PATH"]])
    environment.pop("PYTHONPATH", None)  # it could make the checkout importable
    subprocess.run(
        [str(argument) for argument in command],
        cwd=directory,
        env=environment,
        check=True,
        stdout=None if show_output else subprocess.DEVNULL,
    )


def install_wheel(directory: Path, *options: object, python: object = sys.executable) -> None:
    """Build the wheel from a copy of the checkout, and install it in `directory`/env with `options`."""
    ignored = shutil.ignore_patterns(".*", "_docs", "_proc", "build", "*.egg-info")
    source_directory = shutil.copytree(ROOT, directory / "source", ignore=ignored)
    uv = (sys.executable, "-m", "uv", "--quiet")
    run_command(*uv, "build", source_directory, "--out-dir", "dist", directory=directory)
    shutil.rmtree(source_directory)
    run_command(*uv, "venv", "env", "--python", python, directory=directory)
    wheels = directory.glob("dist/*.whl")
    run_command(*uv, "pip", "install", "--python", "env", *wheels, *options, directory=directory)


def check_public_types(directory: Path) -> None:
    """Check that mypy infers `Result` in a user's script, and rejects an unknown attribute."""
    script_path = directory / "user_script.py"
    script_path.write_text(TYPED_USER_SCRIPT, encoding="utf-8")
    mypy = (sys.executable, "-m", "mypy", "--python-executable", directory / "env/bin/python")
    run_command(*mypy, "--warn-unused-ignores", script_path, directory=directory, show_output=True)


def read_notebook_code(path: Path) -> str:
    """Concatenate the code cells of the notebook at `path`."""
    cells = json.loads(path.read_text("utf-8"))["cells"]
    return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")


def run_documented_programs(directory: Path) -> None:
    """Run the README's commands and Python blocks, and the code of each tutorial."""
    write_input = "import hsn_nb; hsn_nb.load_sample().to_csv('scopus.csv', index=False)"
    run_command("python", "-c", write_input, directory=directory)
    readme = (ROOT / "README.md").read_text("utf-8")
    for command_line in re.findall(r"^hsn .*", readme, re.MULTILINE):
        run_command("sh", "-c", command_line, directory=directory)
    programs = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    programs += [read_notebook_code(path) for path in sorted(ROOT.glob("nbs/tutorials/*.ipynb"))]
    for program in programs:
        run_command("python", "-c", program, directory=directory)
    print(f"The README's commands and {len(programs)} programs ran against the wheel.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        for run_step in (install_wheel, check_public_types, run_documented_programs):
            run_step(Path(temporary_directory))
