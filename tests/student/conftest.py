"""A kernel that the tests of one file share, since starting one is slow."""

import json

import pytest

from classmate import Classmate
from helpers import Notebook


@pytest.fixture(scope="module")
def kernel(small, tmp_path_factory):
    notebook = Notebook(small / "private/spread-A1/solution.ipynb")
    with Classmate(notebook, tmp_path_factory.mktemp("laptop")) as at:
        yield at, json.dumps(notebook.cells)


@pytest.fixture
def at(kernel):
    """One kernel for many tests, with the solution run again for each."""
    classmate, cells = kernel
    classmate.notebook.cells[:] = json.loads(cells)
    return classmate.run_all()
