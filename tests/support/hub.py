"""Runs the real nbgrader, and reads its gradebook."""

import importlib.util
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

from helpers import need


def nbgrader(*args, cwd):
    need(importlib.util.find_spec("nbgrader"), "nbgrader is not installed")
    command = [sys.executable, "-m", "nbgrader", *args]
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])  # for alembic
    environment = os.environ | {"PATH": path}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def marks(course, student):
    """nbgrader's gradebook, by cell. None is a mark that waits for a person."""
    query = """
        select cell.name, grade.auto_score from grade
        join base_cell cell on cell.id = grade.cell_id
        join submitted_notebook notebook on notebook.id = grade.notebook_id
        join submitted_assignment assignment on assignment.id = notebook.assignment_id
        where assignment.student_id = ?"""
    with closing(sqlite3.connect(course / "gradebook.db")) as gradebook:
        return dict(gradebook.execute(query, [student]))
