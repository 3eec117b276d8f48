"""Builds are slow, so each is made once a run and shared, also between pytest-xdist's processes."""

import os
import shutil
import subprocess

import pytest
from filelock import FileLock

from forestlab.grading.bundle import Bundle
from forestlab.grading.confine import landlock_version
from forestlab.grading.grade import grade
from forestlab.grading.launch import launcher
from helpers import REPOSITORY, SMALL_COURSE, Notebook, forestlab, need


@pytest.fixture(scope="session")
def once(tmp_path_factory, worker_id):
    """once(name, make): a folder on which make has been called, by whoever asked first."""
    root = tmp_path_factory.getbasetemp()
    root = root if worker_id == "master" else root.parent

    def made(name, make):
        folder, done = root / name, root / f"{name}.done"
        with FileLock(root / f"{name}.lock"):
            if not done.exists():
                shutil.rmtree(folder, ignore_errors=True)
                make(folder)
                done.touch()
        return folder

    return made


@pytest.fixture(scope="session")
def small(once):
    """tests/course, built: `spread`, four questions, for A1 and B1. Do not change it."""

    def make(folder):
        shutil.copytree(SMALL_COURSE, folder)
        forestlab("build", cwd=folder)

    return once("small", make)


@pytest.fixture(scope="session")
def course(once):
    """This repository's own course, built elsewhere. Do not change it."""

    def make(folder):
        folder.mkdir()
        for name in ("course.toml", "course.lock"):
            shutil.copy(REPOSITORY / name, folder)
        forestlab("build", cwd=folder)

    return once("course", make)


@pytest.fixture(scope="session")
def python313():
    found = os.environ.get("FORESTLAB_PYTHON313") or shutil.which("python3.13")
    need(found and not subprocess.run([found, "-V"]).returncode, "no Python 3.13 on PATH")
    return found


@pytest.fixture(scope="session")
def workers():
    with launcher(confined=landlock_version() > 0, many=True) as made:
        yield made


@pytest.fixture
def solved(small):
    return Notebook(small / "private/spread-A1/solution.ipynb")


@pytest.fixture
def blank(small):
    return Notebook(small / "notebooks/spread-A1.ipynb")


@pytest.fixture(scope="session")
def bundle(small):
    return Bundle.read(small / "private/spread-A1/autograder.zip")


@pytest.fixture
def graded(bundle, workers, tmp_path):
    """Grades a Notebook, or a dict of file names and contents, for section A1 of `spread`."""

    def run(upload, bundle=bundle):
        files = {"spread-A1.ipynb": upload} if isinstance(upload, Notebook) else upload
        folder = tmp_path / "upload"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(
                content if isinstance(content, bytes) else content.to_bytes()
            )
        return grade(bundle, folder, workers)

    return run
