"""Writes a small course of one activity, `quiz`, from its questions alone."""

from textwrap import dedent, indent

GIVEN = """
import numpy as np
import pandas as pd
"""


def function(signature, body):
    """Gives an answer cell whose whole body is the solution."""
    marked = f"# BEGIN SOLUTION\n{dedent(body).strip()}\n# END SOLUTION"
    return f"def {signature}:\n{indent(marked, '    ')}"


def write_quiz(folder, questions, sections=("A1",), given="", **files):
    """`questions` maps each name to its answer cell and the body of its one case."""
    source = folder / "solutions/quiz"
    (source / "tests").mkdir(parents=True, exist_ok=True)
    config = f"sections = {list(sections)}\n[limits]\ncell_seconds = 4\n"
    (folder / "course.toml").write_text(config)
    cells = ["# %% [markdown]\n# # Quiz", f"# %%{GIVEN}{given}"]
    for name, (answer, case) in questions.items():
        cells += [f"# %%\n{answer}", f'# %%\ngrader.check("{name}")']
        body = indent(dedent(case).strip(), "    ")
        test = f'"""{name}"""{GIVEN}\n@test_case()\ndef case(env):\n{body}\n'
        (source / f"tests/{name}.py").write_text(test)
    (source / "activity.py").write_text("\n\n".join(cells) + "\n")
    for name, text in files.items():
        (source / f"{name}.py").write_text(dedent(text))
    return folder
