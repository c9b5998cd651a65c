"""Imports point one way, names follow the vocabulary rule, and heavy libraries load lazily."""

import ast
import graphlib
from importlib.util import resolve_name
from pathlib import Path

import pytest

import hsn_nb as hsn

PACKAGE = Path(hsn.__file__).parent
MODULE_PATHS = sorted(PACKAGE.rglob("[a-z]*.py"))
# Each package, with the packages that it may import besides core.
DEPENDENCIES = {
    "core": "",
    "cleaning": "",
    "readers": "cleaning",
    "nlp": "cleaning readers",
    "phrases": "nlp",
    "groups": "readers",
    "graphs": "nlp phrases",
    "vectors": "nlp",
    "keywords": "readers nlp phrases groups graphs vectors",
    "topic_models": "nlp groups vectors",
    "labeling": "nlp phrases groups graphs vectors",
    "statistics": "phrases groups",
    "evaluation": "readers nlp groups",
    "results": "readers nlp phrases groups graphs vectors topic_models labeling statistics",
    "training": "cleaning readers nlp phrases groups vectors topic_models labeling",
    "views": "readers nlp phrases groups keywords labeling statistics results",
}
INTERFACES = {"api", "cli", "commands", "component", "estimators"}  # may import anything
HEAVY_LIBRARIES = {"numpy", "spacy", "sklearn", "gensim", "networkx", "altair", "nltk"}


def get_module_name(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)


def find_imports(path):
    """Return the package's own modules and names that a module imports, anywhere in its code."""
    parent = get_module_name(path).rpartition(".")[0]
    targets = set()
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), parent)
            targets |= {module, *(f"{module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Import):
            targets |= {alias.name for alias in node.names}
    return {target for target in targets if target.startswith("hsn_nb.")}


def find_violations(imports_by_module):
    """List each module of an unknown package, and each import that its package does not allow."""
    violations = []
    for module, targets in imports_by_module.items():
        package = module.split(".")[1]
        if package in INTERFACES:
            continue
        if package not in DEPENDENCIES:
            violations.append(f"{module} is in an unknown package")
            continue
        allowed = {"__version__", "core", package, *DEPENDENCIES[package].split()}
        forbidden = {target.split(".")[1] for target in targets} - allowed
        violations += [f"{module} imports {target}" for target in sorted(forbidden)]
    return violations


@pytest.fixture(scope="module")
def imports_by_module():
    return {get_module_name(path): find_imports(path) for path in MODULE_PATHS}


def test_packages_import_only_their_dependencies(imports_by_module):
    packages = {module.split(".")[1] for module in imports_by_module}
    assert packages == DEPENDENCIES.keys() | INTERFACES
    assert find_violations(imports_by_module) == []


def test_unknown_package_and_forbidden_import_are_violations():
    imports = {"hsn_nb.plugins.a": set(), "hsn_nb.labeling.a": {"hsn_nb.topic_models.lda"}}
    assert find_violations(imports) == [
        "hsn_nb.plugins.a is in an unknown package",
        "hsn_nb.labeling.a imports topic_models",
    ]


def test_imports_have_no_cycle(imports_by_module):
    order = list(graphlib.TopologicalSorter(imports_by_module).static_order())
    assert order.index("hsn_nb.core.errors") < order.index("hsn_nb.cli")


def test_only_public_functions_have_one_word_names():
    allowed = {*dir(hsn), *hsn.charts.__all__, "main"}
    one_word_names = {
        node.name
        for path in MODULE_PATHS
        for node in ast.parse(path.read_text("utf-8")).body
        if isinstance(node, ast.FunctionDef) and "_" not in node.name.strip("_")
    }
    assert "load" in one_word_names
    assert one_word_names - allowed == set()


def test_public_names_resolve():
    assert "extract_topics" in dir(hsn)
    assert all(getattr(hsn, name) is not None for name in dir(hsn))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import hsn_nb.cli", set()),
        (
            "import hsn_nb as h; d = h.load_sample(); h.extract_topics(d); h.extract_keywords(d)",
            {"numpy"},
        ),
    ],
)
def test_heavy_libraries_are_not_imported(run_python, code, expected):
    modules = run_python(f"{code}; import sys; print(*sys.modules)").split()
    assert HEAVY_LIBRARIES.intersection(modules) == expected
