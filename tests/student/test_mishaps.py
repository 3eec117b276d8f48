"""An answer that raises or never ends stops nothing else, and a green check has all it needs."""

import numpy as np
import pytest

from classmate import receipts_in, shown
from forestlab.checking import settings
from helpers import sources

MEAN = "def mean(numbers):\n    {}\n    return sum(numbers) / len(numbers)"


@pytest.mark.parametrize(
    "answer",
    [
        "def mean(numbers): return 1 / 0",  # it raises in q3's cell, which calls it
        "def mean(numbers) return 0",
        "def mean(numbers): return 0\nprint(no_such_name)",
    ],
)
def test_run_all_goes_on_past_an_answer_that_raises(at_kernel, solved, answer):
    solved.answer("q2", answer).after("q3", "len(spread)")
    with at_kernel(solved) as at:
        at.press_run_all()
    assert any(out["output_type"] == "error" for c in solved.cells for out in c.get("outputs", []))
    assert "✓ q4" in shown(solved.cells[-1])


def test_any_other_error_still_ends_run_all(at):
    at.run("1 / 0")
    assert at.failed


def test_answer_cells_have_jupyters_tag_for_an_expected_error(blank):
    assert "raises-exception" in blank.answer_cell("q1")["metadata"]["tags"]


@pytest.mark.parametrize(
    "loop",
    [
        "while True: pass",
        "import time; time.sleep(1000)",
        "while True:\n        try: sum(range(1000))\n        except Exception: pass",
    ],
)
def test_a_check_stops_an_endless_answer_and_the_summary_does_not_run_it_again(at, loop):
    note_the_call = "with open('calls', 'a') as calls: calls.write('1')"
    at.answer("q4", f"def sample(numbers, seed):\n    {note_the_call}\n    {loop}")
    (at.folder / "calls").write_text("")
    said = at.check("q4")
    assert "`sample` was stopped, as it was still running" in said and "never ends" in said
    assert "Waiting  for q4" in at.run("grader.ready('q4')")
    assert "4 of 4 points" in at.summary()
    assert (at.folder / "calls").read_text().count("1") == 1


def test_an_answers_own_cell_is_stopped_too(at):
    at.answer("q3", "def distances(numbers):\n    while True: pass\n\nspread = distances(values)")
    [error] = at.notebook.answer_cell("q3")["outputs"]
    assert error["traceback"][:2] == [
        "In this cell, line 4:  spread = distances(values)",
        "In distances, line 2:  while True: pass",
    ]
    assert "This cell was stopped" in error["traceback"][2] and not at.failed


def test_code_that_fills_the_memory_is_stopped(at):
    """With no limit of time, which a busy machine might reach first."""
    said = at.run("""
from forestlab.student.watchdog import Watchdog
watchdog, kept = Watchdog(float("inf"), 50_000_000, lambda frame: True), []
watchdog.start()
try:
    while len(kept) < 2000: kept.append(b"x" * 1_000_000)
finally:
    watchdog.end()
    del kept
""")
    assert said == "PastLimit: took more than 50 MB of memory"


def test_the_stop_button_still_stops_a_check(at):
    at.answer("q2", MEAN.format("import signal; signal.raise_signal(signal.SIGINT)"))
    assert "KeyboardInterrupt" in at.check("q2") and at.failed


@pytest.mark.parametrize(
    ("code", "ends"),
    [
        (
            "def f(n): return g(n)\ndef g(n): return f(n + 1) + f(n)\nf(1)",
            "with nothing to stop it?",
        ),
        (
            "def f():\n try: f()\n except RecursionError: raise ValueError('deep')\nf()",
            "ValueError: deep",
        ),
    ],
)
def test_a_deep_traceback_is_short(at, code, ends):
    cell = {"source": code}
    at.run(cell)
    lines = "\n".join(cell["outputs"][0]["traceback"]).split("\n")
    assert len(lines) < 10 and lines[-1].endswith(ends)
    assert lines[0].startswith("In this cell, line")


def test_an_ordinary_traceback_is_ipythons_own(at):
    cell = {"source": "x = 1\nx / 0"}
    at.run(cell)
    assert "Traceback (most recent call last)" in "".join(cell["outputs"][0]["traceback"])


@pytest.mark.parametrize(
    ("before", "line"),
    [
        ("%env SECRET_TOKEN=hunter2\nimport os", "os.environ['SECRET_TOKEN']"),
        ("%env SECRET_TOKEN=hunter2\nfrom os import getenv", "getenv('SECRET_TOKEN').strip()"),
        ("%env SECRET_TOKEN=hunter2\nimport os\ntoken = os.environ['SECRET_TOKEN']", "token[0]"),
        ("%env SECRET_TOKEN=hunter2\ntoken = %env SECRET_TOKEN", "token[0]"),
    ],
)
def test_an_environment_variable_is_named_and_never_saved(at, before, line):
    at.run(before)
    at.answer("q2", MEAN.format(line))
    said = at.check("q2")
    assert "Not yet" in said and "reads the environment variable `SECRET_TOKEN`" in said
    assert "hunter2" not in said + repr(receipts_in(at.notebook.cells[at.notebook.check_of("q2")]))


def test_a_variable_that_the_answer_can_do_without_is_no_obstacle(at):
    at.answer("q2", "import os\n" + MEAN.format("os.environ.get('LANG', 'C'), os.getenv('PATH')"))
    assert at.check("q2") == "q2  Correct."


@pytest.mark.parametrize(
    ("setting", "line"),
    [
        (
            "import sklearn.preprocessing; sklearn.set_config(transform_output='pandas')",
            "sklearn.preprocessing.StandardScaler().fit_transform([[1], [2]]).columns",
        ),
        (
            "import decimal; decimal.getcontext().prec = 3",
            "assert len(str(decimal.Decimal(1) / 3)) == 5",
        ),
        ("np.set_printoptions(precision=2)", "assert str(np.ones(1) / 3) == '[0.33]'"),
    ],
)
def test_a_listed_setting_travels_with_the_receipt(at_kernel, solved, graded, setting, line):
    solved.answer("q2", MEAN.format(line))
    with at_kernel(solved) as at:
        at.run_all(until="q2").run(setting)  # in a cell that is deleted afterwards
        at.answer("q2")
        assert at.check("q2") == "q2  Correct."
    row = next(row for row in graded(solved)["tests"] if row["name"].startswith("q2"))
    assert (row["score"], row["extra_data"]["source"]) == (1, "receipt")


def test_any_other_setting_is_named(at):
    at.run("import pandas as pd; pd.set_option('display.max_rows', 7)")
    at.run("np.set_printoptions(linewidth=9)")
    at.answer("q2", MEAN.format("assert pd.get_option('display.max_rows') == 7"))
    assert "relies on your setting of `pandas.display.max_rows`" in at.check("q2")
    assert (
        at.run("pd.get_option('display.max_rows'), np.get_printoptions()['linewidth']") == "(7, 9)"
    )


def test_more_memory_than_the_grader_has_is_not_green(at):
    at.answer("q2", MEAN.format("np.zeros(60_000_000)"))
    assert "needs 480 MB of memory" in at.check("q2")


def test_much_memory_that_the_grader_does_have_is(at_kernel, solved, graded):
    with at_kernel(solved.answer("q2", MEAN.format("np.ones(30_000_000)"))) as at:
        assert "4 of 4 points" in at.run_all().summary()
    results = graded(solved)
    assert (results["score"], sources(results)) == (4, {"receipt"})


def test_a_syntax_error_shows_none_of_ipythons_own_lines(at):
    cell = {"source": "def f(n) return n"}
    at.run(cell)
    said = "".join(cell["outputs"][0]["traceback"])
    assert "expected ':'" in said and "Traceback" not in said


def test_run_all_goes_on_past_an_answer_that_exits(at):
    at.answer("q2", MEAN.format("pass") + "\nraise SystemExit('no')")
    assert not at.failed


WATCHDOGS = "import threading; sum(t.name.endswith('(_watch)') for t in threading.enumerate())"


def test_a_magic_that_runs_a_cell_within_the_cell_leaves_no_watchdog_behind(at):
    at.answer("q2", "%%capture\n" + MEAN.format("pass"))
    assert at.run(WATCHDOGS) == "0"


def test_what_the_kernel_does_after_a_stopped_cell_is_not_interrupted(at):
    """Such as drawing all that an endless loop has plotted."""
    at.run("""
def draw():
    if globals().pop("plotted", False):
        import time; time.sleep(1.5); print("drawn")
get_ipython().events.register("post_execute", draw)
""")
    said = at.answer("q1", "total = plotted = 1\nwhile True: pass")
    assert "drawn" in said and not at.failed
    assert at.run(WATCHDOGS) == "0"


def test_a_loop_that_catches_everything_is_stopped(at):
    loop = "while True:\n        try: time.sleep(100)\n        except: continue"
    at.answer("q2", "import time\n" + MEAN.format(loop))
    assert "`mean` was stopped, as it was still running" in at.check("q2")
    assert at.run("import sys; print(sys.gettrace())").strip() == "None"


def test_the_cost_of_counting_memory_is_not_charged_to_an_answer(at):
    """Or a few slow answers would use up the time, and a quick one be refused as too slow."""
    slow_if_counted = "if tracemalloc.is_tracing(): time.sleep(1.5)"
    at.answer("q2", "import time, tracemalloc\n" + MEAN.format(slow_if_counted))
    at.run("import dataclasses; proof = grader.checker._proof; usual = proof.variant")
    at.run("proof.variant = dataclasses.replace(usual, total_seconds=16)")
    assert at.check("q2") == "q2  Correct."
    assert at.run("proof.variant = usual; proof._seconds['q2'] < 0.75") == "True"


def test_a_cell_is_stopped_whatever_ipython_names_its_code(at):
    """Colab's IPython names it after its line."""
    at.run("""
def run_renamed(code, *args, **named):
    del get_ipython().run_code  # only for the next cell
    return get_ipython().run_code(code.replace(co_name="<cell line: 1>"), *args, **named)
get_ipython().run_code = run_renamed
""")
    at.answer("q1", "total = sum(0 for _ in iter(int, 1))")
    [error] = at.notebook.answer_cell("q1")["outputs"]
    assert error["traceback"][0].startswith("In this cell") and "stopped" in error["traceback"][-2]


def test_an_iterator_is_read_no_further_than_a_check_can_use(at):
    """This one ends, so that a failure here does not fill the memory as `count()` would."""
    at.run("numbers_left = iter(range(20_000_000))")
    at.answer("q2", "def mean(numbers): return numbers_left")
    assert at.check("q2").startswith("q2  Not yet")
    assert at.run("next(numbers_left, None) is not None") == "True"


def test_a_proof_leaves_the_students_way_of_printing_arrays():
    with np.printoptions(formatter={"float": "{:.1f}".format}, linewidth=60):
        with settings.applied(settings.left_behind()):
            pass
        assert str(np.ones(1) / 3) == "[0.3]"
