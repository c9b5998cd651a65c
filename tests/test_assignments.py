"""Each assignment's checks reject the stubs and typical mistakes, and accept the solutions."""

import ast
import re
import runpy
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[1]
ASSIGNMENT_DIRECTORY = ROOT / "nbs" / "assignments"
NAMES = sorted(path.stem for path in ASSIGNMENT_DIRECTORY.glob("*.ipynb"))
for_each_assignment = pytest.mark.parametrize("name", NAMES)


def read_solution(name):
    return (ROOT / "tests" / "solutions" / f"{name}.py").read_text(encoding="utf-8")


@pytest.fixture
def run_assignment(monkeypatch, capsys):
    """Run a notebook with its stubs replaced by `solution`; return each check's status."""
    monkeypatch.syspath_prepend(ASSIGNMENT_DIRECTORY)

    def run_cells(name, solution):
        notebook = nbformat.read(ASSIGNMENT_DIRECTORY / f"{name}.ipynb", as_version=4)
        sources = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        namespace = {}
        for source in sources:
            exec(source, namespace)
            exec(solution, namespace)
        statuses = re.findall(r"^(PASS|FAIL|TODO) ", capsys.readouterr().out, re.M)
        assert len(statuses) == "".join(sources).count("check_call(") > 0
        return statuses

    return run_cells


def test_course_links_every_assignment():
    course = (ROOT / "nbs" / "teaching" / "course.qmd").read_text(encoding="utf-8")
    assert re.findall(r"assignments/(\w+)\.ipynb", course) == NAMES
    assert len(NAMES) == 6


@for_each_assignment
def test_every_check_fails_on_the_stubs(name, run_assignment):
    assert set(run_assignment(name, "")) == {"TODO"}


@for_each_assignment
def test_every_check_passes_on_the_solution(name, run_assignment):
    assert set(run_assignment(name, read_solution(name))) == {"PASS"}


@for_each_assignment
def test_every_check_fails_on_functions_that_return_none(name, run_assignment):
    nodes = ast.parse(read_solution(name)).body
    functions = [node.name for node in nodes if isinstance(node, ast.FunctionDef)]
    solution = "\n".join(f"def {function}(*arguments): pass" for function in functions)
    assert set(run_assignment(name, solution)) == {"FAIL"}


@pytest.mark.parametrize(
    ("name", "correct_code", "incorrect_code"),
    [
        ("1_text", r"(?:-\w+)*", r"(?:-\w+)?"),
        ("2_graphs", "1 - sum(received.values())", "1 - damping"),
        ("3_topics", "vocabulary_size * beta", "beta"),
        ("3_topics", "while labels", "if labels"),
        ("4_naming", " and reverse_confidence < 1", ""),
        ("4_naming", "(score - minimum) /", "score /"),
        ("6_evaluation", "set(map(str.lower, gold))", "set(gold)"),
        ("5_keywords", "first != second and ", ""),
        ("6_evaluation", "math.log2", "math.log"),
    ],
)
def test_checks_detect_a_typical_mistake(name, correct_code, incorrect_code, run_assignment):
    assert "FAIL" in run_assignment(name, read_solution(name).replace(correct_code, incorrect_code))


def test_failure_names_the_call_the_difference_and_the_hint(capsys):
    check_call = runpy.run_path(ASSIGNMENT_DIRECTORY / "checks.py")["check_call"]
    check_call(sorted, [2, 1], expected=[1, 3], hint="Count again.")
    assert [line.strip() for line in capsys.readouterr().out.splitlines()] == [
        "FAIL sorted([2, 1])",
        "result[1] is 2, expected 3",
        "Hint: Count again.",
    ]
