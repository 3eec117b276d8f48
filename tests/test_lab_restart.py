"""Marks through a restart and Run All in JupyterLab, in a real browser."""

import pytest
from playwright.sync_api import expect

from helpers import flags, sources
from test_lab import IDLE, lab, opened  # noqa: F401  (fixtures)

pytestmark = pytest.mark.platform


def command(page, name, on=None):
    if on is not None:
        page.evaluate(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {on}")
    page.evaluate(f"jupyterapp.commands.execute('{name}').then(() => 0)")


@pytest.mark.parametrize("saves_first", [False, True])
def test_a_restart_and_run_all_with_a_helper_deleted_and_an_answer_that_raises(
    solved, opened, graded, tmp_path, saves_first
):
    solved.before("q2", "def add_up(numbers): return sum(numbers)")
    solved.answer("q2", "def mean(numbers): return add_up(numbers) / len(numbers)")
    solved.after("q1", "grader.predict('wider', 3)")
    page = opened(solved)
    boxes = page.locator(".forestlab")
    command(page, "notebook:run-all-cells")
    expect(boxes.last).to_contain_text("4 of 4 points", timeout=120_000)

    command(page, "notebook:delete-cell", on=solved.position("def add_up"))
    command(page, "notebook:delete-cell", on=solved.position("grader.predict"))
    if saves_first:  # and then nothing is left of the kernel but the file
        command(page, "docmanager:save")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        new_kernel = "changeKernel({name: 'python3'}).then(() => 0)"
        page.evaluate(f"jupyterapp.shell.currentWidget.sessionContext.{new_kernel}")
    else:
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    page.wait_for_function(IDLE)
    command(page, "notebook:run-all-cells")

    expect(boxes.first).to_contain_text("earned earlier are kept: q1, q2, q3, q4", timeout=120_000)
    expect(boxes.last).to_contain_text("correct earlier, and that pass is kept", timeout=120_000)
    expect(boxes.last).to_contain_text("4 of 4 points")
    expect(boxes.filter(has_text="Your earlier pass is kept")).to_have_count(2)
    expect(page.locator(".jp-OutputArea").filter(has_text="Traceback")).to_have_count(1)
    page.screenshot(path=tmp_path / "restarted.png")
    command(page, "docmanager:save")

    results = graded({"x.ipynb": (tmp_path / "work/our copy.ipynb").read_bytes()})
    assert (results["score"], sources(results), flags(results)) == (4, {"receipt"}, "")
    trails = results["extra_data"]["trails"]
    assert [trail["predictions"] for trail in trails] == [{"wider": 3}] * 2
