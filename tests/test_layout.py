"""Imports run one way, as docs/architecture.md says."""

import ast
import importlib.util

import pytest

from helpers import REPOSITORY

PACKAGE = REPOSITORY / "autograder/forestlab"
LAYERS = ["cli", "authoring", "classroom", "grading", "people", "sandbox", "student", "checking"]
LAYERS += ["model", "sheets", "errors"]
STAGES = ["writing", "proving", "drawing", "reading"]


def imports_within(folder):
    """Yields each pair of a part of this package and another part that it imports."""
    prefix = ".".join(folder.relative_to(PACKAGE.parent).parts) + "."
    for path in folder.rglob("*.py"):
        package = ".".join(path.parent.relative_to(PACKAGE.parent).parts)
        importer = path.relative_to(folder).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                module = importlib.util.resolve_name(
                    "." * node.level + (node.module or ""), package
                )
                for name in (f"{module}.{alias.name}" for alias in node.names):
                    if name.startswith(prefix):
                        yield importer, name.removeprefix(prefix).partition(".")[0]


@pytest.mark.parametrize(("folder", "order"), [(PACKAGE, LAYERS), (PACKAGE / "authoring", STAGES)])
def test_each_part_imports_only_those_after_it(folder, order):
    pairs = {pair for pair in imports_within(folder) if set(pair) <= set(order)}
    assert {name for pair in pairs for name in pair} == set(order)
    assert [pair for pair in pairs if order.index(pair[0]) > order.index(pair[1])] == []


def test_every_package_has_its_place_in_the_order():
    packages = {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    assert packages <= set(LAYERS)


def test_the_build_imports_nothing_from_classroom():
    assert ("authoring", "classroom") not in set(imports_within(PACKAGE))
