"""report.html, from a real run, as Chromium shows it."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from forestlab.sandbox.confine import landlock_version
from helpers import Notebook, forestlab, need

pytestmark = pytest.mark.platform

FINDING = "One large value moves the mean a long way."
MARKUP = '<script>document.title="x"</script><img src="x.png"></p></article> {{ 7 * 7 }} &amp;'
NAMES = [
    "zoë",
    "zoe",
    "marsh",
    "tunde",
    "okafor",
    "ines",
    "dell",
    "omar",
    "reyes",
    "secret",
    "李雷",
]


@pytest.fixture(scope="module")
def report(once, small):
    def solved(section, members, finding=FINDING):
        notebook = Notebook(small / f"private/spread-{section}/solution.ipynb")
        return notebook.replace("Course staff", members).replace(FINDING, finding)

    def make(folder):
        uploads, raises = folder / "uploads", "def sample(numbers, seed):\n    return 1 / 0"
        story = "zoe thinks, like Omar and 我和李雷, that it will move. Ask zm@example.edu."
        solved("A1", "Zoë Marsh and Tunde Okafor, 李雷", story).save(uploads / "marsh.ipynb")
        solved("A1", "Ines Dell", MARKUP).answer("q4", raises).save(uploads / "dell.ipynb")
        solved("B1", "Omar Reyes, Will Ito", "y" * 900).answer("q4", raises).save(
            uploads / "reyes.ipynb"
        )
        (uploads / "secret <b>name.ipynb").write_text('{"cells": [')
        options = [] if landlock_version() else ["--unconfined"]
        autograder = small / "private/spread-all/autograder.zip"
        forestlab("grade-class", autograder, uploads, "--out", folder / "out", *options)

    return once("report", make) / "out/report.html"


@pytest.fixture(scope="module")
def browser():
    chromium = need(shutil.which("chromium"), "Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, report):
    """The report, with every folded part open."""
    with browser.new_page(viewport={"width": 1024, "height": 768}) as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        yield page
        assert requests == [report.as_uri()]


def rows(page, section):
    return [" ".join(row.split()) for row in page.locator(f"#{section} tr").all_inner_texts()]


def test_rates_mistakes_and_uploads_that_need_a_person(page):
    assert rows(page, "rates")[0] == "Question All n = 3 A1 n = 2 B1 n = 1"
    assert rows(page, "rates")[1] == "q1 A sum 100% 100% 100%"
    assert rows(page, "rates")[4] == "q4 A sample 33% 50% 0%"
    [mistake] = rows(page, "mistakes")[1:]
    assert mistake.startswith("q4 ") and "error" in mistake and mistake.endswith(" 2")
    [upload] = rows(page, "attention")[1:]
    assert "unreadable" in upload


def test_names_are_hidden_until_asked_for(page):
    shown = page.inner_text("body")
    assert [name for name in [*NAMES, "example.edu"] if name in shown.casefold()] == []
    assert "[name] thinks, like [name] and [name], that it will move." in shown
    page.get_by_label("Show names").check()
    shown = page.inner_text("body")
    assert [name for name in NAMES if name not in shown.casefold()] == []
    assert "[name]" not in shown


def test_students_text_stays_text(page):
    page.get_by_label("Show names").check()
    assert MARKUP in page.inner_text("#answers")
    assert "secret <b>name" in page.inner_text("#attention")
    assert page.locator("script, img").count() == 0


@pytest.mark.parametrize("width", [1024, 420])
def test_nothing_runs_off_the_side(page, width):
    page.set_viewport_size({"width": width, "height": 768})
    page.get_by_label("Show names").check()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
