"""What the tests share: running the command, and editing a notebook as a student might."""

import io
import json
import os
import re
import subprocess
import sys
import textwrap
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from rich.console import Console

from forestlab.authoring.build import build
from forestlab.authoring.reading.course import load_course
from forestlab.checking.questions import read_question
from forestlab.grading.grade import grade
from forestlab.grading.reference import Reference
from forestlab.grading.render import as_gradescope, flag_lines
from forestlab.sandbox.confine import landlock_version

REPOSITORY = Path(__file__).parents[2]
SMALL_COURSE = REPOSITORY / "tests/course"
CONFINEMENT = [] if landlock_version() else ["--unconfined"]

# This environment has more libraries than the grading image, and would hide what that lacks.
on_both_libraries = pytest.mark.parametrize(
    "workers", ["own", pytest.param("pinned", marks=pytest.mark.platform)], indirect=True
)


def forestlab(*args, cwd=None, ok=True, env=None):
    """Runs the real command. With ok=False it must fail, and without a traceback."""
    command = [sys.executable, "-m", "forestlab", *map(str, args)]
    environment = {**os.environ, **(env or {})}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    assert ok or "Traceback" not in done.stderr
    return done


def need(thing, reason):
    """Skips on a machine that lacks something, except in CI, which must provide it."""
    if not thing:
        (pytest.fail if os.environ.get("FORESTLAB_NO_SKIPS") else pytest.skip)(reason)
    return thing


def build_here(folder, *sections):
    """In this process, which saves its start. Gives what the command would print."""
    course, screen = load_course(folder), io.StringIO()
    build(course, course.targets(sections=list(sections)), folder, Console(file=screen))
    return screen.getvalue()


def manual(page, heading=""):
    """The text of a page in docs/, or of what stands under one of its headings."""
    text = (REPOSITORY / "docs" / page).read_text("utf-8")
    if not heading:
        return text
    [under] = re.findall(rf"(?ms)^##+ {re.escape(heading)}\n(.*?)(?=^##+ |\Z)", text)
    return under


def files_to_save(text):
    """The files that the manual gives in full, each after the words "Save this as `name`:"."""
    found = re.findall(r"(?ms)Save this as `([\w/.]+)`:\n\n *```\w+\n(.*?)^ *```", text)
    return {name: textwrap.dedent(content) for name, content in found}


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def write_documented_example(course, *left_out):
    """Writes the first activity, with the recipes' variant.py and attempts.py, into a course."""
    files = files_to_save(
        manual("first-activity.md")
        + manual("recipes.md", "How do I give each section its own data?")
        + manual("recipes.md", "How do I teach a check a mistake?")
    )
    del files["course.toml"]
    wanted = {name: text for name, text in files.items() if Path(name).name not in left_out}
    write_files(course, wanted)
    return files


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


class Results(dict):
    """A results.json. What only staff learn is not in it, but in `result`, which it was made of."""

    result = None


def results_json(autograder, upload, *args, **options):
    """Grades an upload, and gives what Gradescope would read."""
    result = grade(autograder, upload, *args, **options)
    written = as_gradescope(result, Reference(autograder, upload).line(result))
    results = Results(json.loads(json.dumps(written, allow_nan=False)))
    results.result = result
    return results


def flags(results):
    return " ".join(flag_lines(results.result))


def tracebacks(results):
    return results.result.tracebacks


def sources(results):
    """What the questions that got their marks were judged on."""
    return {row["extra_data"]["source"] for row in results["tests"] if row.get("score")}


def lost(results):
    """The questions that did not get their marks."""
    rows = (row for row in results["tests"] if "score" in row)
    return [row["extra_data"]["question"] for row in rows if row["score"] < row["max_score"]]


def said(results, question):
    return next(row["output"] for row in results["tests"] if row["name"].split()[0] == question)


class Notebook:
    """A notebook's JSON, with outputs cleared unless asked. Each edit returns the notebook."""

    def __init__(self, path, outputs=False):
        self.json = json.loads(Path(path).read_bytes())
        self.cells = self.json["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])
        if not outputs:
            self.cleared()

    def cleared(self):
        for cell in self.cells:
            if "outputs" in cell:
                cell["outputs"] = []
        return self

    def position(self, text):
        return next(at for at, cell in enumerate(self.cells) if text in cell["source"])

    def check_of(self, question):
        return self.position(f'grader.check("{question}")')

    def answer_cell(self, question):
        return self.cells[self.check_of(question) - 1]

    def answer(self, question, source):
        self.answer_cell(question)["source"] = source
        return self

    def atop(self, question, source):
        return self.answer(question, source + "\n" + self.answer_cell(question)["source"])

    def insert(self, position, source):
        cell = {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}
        self.cells.insert(
            position, {**cell, "execution_count": None, "id": f"new{len(self.cells)}"}
        )
        return self

    def before(self, question, source):
        """A scratch cell just above a question's answer."""
        return self.insert(self.check_of(question) - 1, source)

    def after(self, question, source):
        """A scratch cell just below a question's check."""
        return self.insert(self.check_of(question) + 1, source)

    def replace(self, old, new):
        cell = self.cells[self.position(old)]
        cell["source"] = cell["source"].replace(old, new, 1)
        return self

    def without(self, text):
        self.cells[:] = [cell for cell in self.cells if text not in cell["source"]]
        return self

    def to_bytes(self):
        return json.dumps(self.json, indent=1).encode()

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.to_bytes())
        return path

    def as_lab_script(self):
        """What JupyterLab's File > Save and Export Notebook As > Executable Script gives."""
        import nbconvert
        import nbformat

        notebook = nbformat.reads(self.to_bytes().decode(), 4)
        return nbconvert.PythonExporter().from_notebook_node(notebook)[0].encode()

    def as_colab_script(self):
        """What File > Download > Download .py gives."""
        parts = [
            '# -*- coding: utf-8 -*-\n"""notebook.ipynb\n\nAutomatically generated by Colab.\n"""'
        ]
        follows_text = False
        for cell in self.cells:
            lines = cell["source"].split("\n")
            if cell["cell_type"] == "markdown":
                above = parts.pop()[:-3] + "\n" if follows_text else '"""'  # it joins such cells
                parts.append(f'{above}{cell["source"]}\n"""')
            elif any(line.lstrip().startswith("%") for line in lines):
                whole = lines[0].startswith("%%")
                lines = [
                    f"# {line}" if whole or line.lstrip()[:1] == "%" else line for line in lines
                ]
                note = "# Commented out IPython magic to ensure Python compatibility."
                parts.append("\n".join([note, *lines]))
            else:
                parts.append(cell["source"])
            follows_text = cell["cell_type"] == "markdown"
        return "\n\n".join(parts).encode()


def with_a_faulty_q2(autograder):
    """The same autograder, but q2's only case raises a KeyError of its own."""
    source = (
        "from otter.test_files import test_case\nname = 'q2'\n@test_case()\ndef case(): {}['oops']"
    )
    questions = [
        read_question(source, "q2.py") if q.name == "q2" else q for q in autograder.questions
    ]
    return replace(autograder, questions=questions)
