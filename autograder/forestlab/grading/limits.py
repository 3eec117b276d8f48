"""Every limit of the grader. The defaults fit Gradescope's 0.5 CPU, 768 MB and 10 minutes."""

from dataclasses import dataclass

MB = 1_000_000

UPLOAD_BYTES = 25 * MB  # after unpacking
UPLOAD_FILES = 200
CELLS = 1000
JSON_CONTAINERS = 2_000_000  # each costs about 20 times its size once parsed

WORKER_MEMORY = 420 * MB  # on top of Python and its libraries
WORKER_FILE_BYTES = 50 * MB
REPLY_BYTES = 8 * MB
START_SECONDS = 120


@dataclass(frozen=True)
class TimeLimits:
    cell_seconds: float = 30  # also for each call that a check makes
    total_seconds: float = 540
