"""Reads back what a build wrote in private/, in this release or an earlier one."""

import contextlib
import json
import zipfile
from pathlib import Path
from typing import IO, Any

from ...grading import format1
from ...grading.autograder import MANIFEST, VARIANTS
from ...model.variant import Variant

ZIP, SOLUTION = "autograder.zip", "solution.ipynb"


def variants_in(autograder: Path | IO[bytes]) -> dict[str, Variant]:
    """Reads a zip's variants, by name. A zip that is missing or damaged has none."""
    with (
        contextlib.suppress(OSError, ValueError, TypeError, KeyError, zipfile.BadZipFile),
        zipfile.ZipFile(autograder) as archive,
    ):
        is_first_format = json.loads(archive.read(MANIFEST))["format"] == 1
        read = format1.read_variant if is_first_format else Variant.from_json
        names = (name for name in archive.namelist() if name.startswith(f"{VARIANTS}/"))
        variants = [read(archive.read(name)) for name in names]
        return {variant.name: variant for variant in variants}
    return {}


def read_solution(private: Path, variant: str) -> bytes:
    """Reads a variant's solution.ipynb, or gives nothing if it is missing."""
    path = private / variant / SOLUTION
    return path.read_bytes() if path.is_file() else b""


def annotations_of(solution: bytes) -> dict[str, Any]:
    """Reads the typed answers and the seeds that a solution carries. A damaged one has none."""
    with contextlib.suppress(ValueError, TypeError, KeyError):
        return dict(json.loads(solution)["metadata"]["forestlab"])
    return {}
