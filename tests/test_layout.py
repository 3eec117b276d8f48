"""Imports run one way, as docs/architecture.md says."""

import ast

from helpers import REPOSITORY

PACKAGE = REPOSITORY / "autograder/forestlab"
LAYERS = ["authoring", "classroom", "grading", "sandbox", "student", "checking", "errors"]


def test_a_package_imports_only_those_below_it():
    imports = {
        (path.parent.name, node.module.partition(".")[0])
        for path in PACKAGE.glob("*/*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.level == 2
    }
    assert len(imports) > 10
    assert [pair for pair in imports if LAYERS.index(pair[0]) >= LAYERS.index(pair[1])] == []
