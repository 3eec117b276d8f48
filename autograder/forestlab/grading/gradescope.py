"""The entry point inside Gradescope's container, and the proof that its image is sound."""

import json
import os
import sys
from functools import partial
from pathlib import Path

from ..people.roster import Student
from ..sandbox import syscalls
from ..sandbox.confine import REQUIRE_NOBODY
from ..sandbox.launch import Launcher
from ..sandbox.limits import GRADESCOPE_SECONDS
from .autograder import Autograder
from .grade import grade
from .reference import Reference
from .render import as_gradescope, as_text, flag_lines
from .results import Result

ROOT = Path("/autograder")
FONT_CACHE = Path(sys.prefix).parent / "matplotlib"  # made by setup.sh


def _launcher() -> Launcher:
    """Closes Gradescope's files to other users, and gives a launcher whose workers become one."""
    for name in ("source", "results", "submission", "submission_metadata.json"):
        if (path := ROOT / name).exists():
            path.chmod(0o700 if path.is_dir() else 0o600)
    return Launcher(REQUIRE_NOBODY, str(FONT_CACHE))


def run() -> None:
    """Grades the container's upload, and writes results.json anew after every verdict."""
    autograder = Autograder.read(ROOT / "source")
    # Gradescope's own time-out goes by the clock, and would replace the marks with a 0.
    seconds = min(autograder.limits.total_seconds, GRADESCOPE_SECONDS - 60)
    upload = ROOT / "submission"
    write = partial(_write, Reference(autograder, upload))
    result = grade(autograder, upload, _launcher(), _submitters(), write, clock_seconds=seconds)
    _tell_staff(result)


def _submitters() -> list[Student]:
    """Gives the students who handed the upload in, as Gradescope lists them."""
    try:
        users = json.loads((ROOT / "submission_metadata.json").read_bytes())["users"]
        fields = ("name", "email", "sid")
        return [Student(*(str(user.get(field) or "") for field in fields)) for user in users]
    except (OSError, ValueError, LookupError, TypeError):  # the instructor's test run has none
        return []


def _write(reference: Reference, result: Result) -> None:
    """Writes the result so far as results.json."""
    results = as_gradescope(result, reference.line(result))
    draft = ROOT / "results" / "draft.json"
    draft.write_text(json.dumps(results, indent=1, allow_nan=False), "ascii")
    os.replace(draft, draft.with_name("results.json"))  # so that it is never half written


def _tell_staff(result: Result) -> None:
    """Prints the flags and tracebacks. Gradescope shows standard output to staff alone."""
    for text in (*flag_lines(result), *result.tracebacks):
        print(text)


def prove() -> None:
    """Fails the image's build unless every section's solution gets full marks in it."""
    autograder = Autograder.read(ROOT / "source")
    if not syscalls.has_library():
        sys.exit("forestlab: SET-UP FAILED. This image has no libseccomp. Use Ubuntu 22.04.")
    for variant in autograder.variants.values():
        solution = ROOT / "source" / "solutions" / f"{variant.name}.ipynb"
        # A receipt's stored results would hide a difference between libraries.
        result = grade(autograder, solution, _launcher(), use_receipts=False)
        score = f"{result.score:g} of {result.possible:g}"
        print(f"forestlab: the {variant.name} solution scores {score}.")
        # This raises in an image that cannot seal, which could give students no result.
        Reference(autograder, solution).line(result)
        if result.lost:
            print(as_text(result))
            _tell_staff(result)
            sys.exit(
                "forestlab: SET-UP FAILED. The solution does not get full marks here, so students "
                "would not either. If a module is missing above, add it to the activity's "
                "requirements.txt. Otherwise your libraries and the grader's disagree: install "
                "this zip's requirements.txt on Python 3.13, run `forestlab build` there, and "
                "upload the new zip."
            )


if __name__ == "__main__":
    if sys.argv[1:] == ["--prove"]:
        prove()
    else:
        run()
