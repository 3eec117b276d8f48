"""The entry point inside Gradescope's container, and the proof that its image is sound."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from .bundle import Bundle
from .confine import OTHER_USER
from .grade import grade
from .launch import Launcher
from .roster import Student

ROOT = Path("/autograder")
FONT_CACHE = Path(sys.prefix).parent / "matplotlib"  # made by setup.sh


def _launcher() -> Launcher:
    for name in ("source", "results", "submission", "submission_metadata.json"):
        if (path := ROOT / name).exists():
            path.chmod(0o700 if path.is_dir() else 0o600)
    return Launcher(OTHER_USER, str(FONT_CACHE))


def run() -> None:
    bundle = Bundle.read(ROOT / "source")
    results = grade(bundle, ROOT / "submission", _launcher(), _submitters(), _write)
    _tell_staff(results)


def _submitters() -> list[Student]:
    try:
        users = json.loads((ROOT / "submission_metadata.json").read_bytes())["users"]
        fields = ("name", "email", "sid")
        return [Student(*(str(user.get(field) or "") for field in fields)) for user in users]
    except (OSError, ValueError, LookupError, TypeError):  # the instructor's test run has none
        return []


def _write(results: dict[str, Any]) -> None:
    draft = ROOT / "results" / "draft.json"
    draft.write_text(json.dumps(results, indent=1, allow_nan=False), encoding="ascii")
    os.replace(draft, draft.with_name("results.json"))  # so that it is never half written


def _tell_staff(results: dict[str, Any]) -> None:
    """Gradescope shows standard output to staff alone."""
    for text in (*results["extra_data"]["flags"], *results["extra_data"]["tracebacks"]):
        print(text)


def prove() -> None:
    """Fails the image's build unless every section's solution gets full marks in it."""
    bundle = Bundle.read(ROOT / "source")
    total = sum(question.points for question in bundle.questions)
    for variant in bundle.variants.values():
        solution = ROOT / "source" / "solutions" / f"{variant.name}.ipynb"
        results = grade(bundle, solution, _launcher())
        print(f"forestlab: the {variant.name} solution scores {results['score']:g} of {total:g}.")
        if results["score"] != total:
            print(results["output"])
            for row in results["tests"]:
                if row["status"] == "failed":
                    print(f"{row['name']}: {row['output']}")
            _tell_staff(results)
            sys.exit(
                "forestlab: SET-UP FAILED. The solution does not get full marks here, so students "
                "would not either. If a module is missing above, add it to the activity's "
                "requirements.txt. Otherwise your libraries and the grader's disagree: install "
                "this zip's requirements.txt on Python 3.13, run `forestlab build` there, and "
                "upload the new zip."
            )


if __name__ == "__main__":
    prove() if sys.argv[1:] == ["--prove"] else run()
