"""The limits on student code. The defaults fit Gradescope's 0.5 CPU, 768 MB and 10 minutes."""

from dataclasses import dataclass

MB = 1_000_000

WORKER_FILE_BYTES = 50 * MB  # of any one file that a worker writes
REPLY_BYTES = 8 * MB  # of one reply to the judge
START_SECONDS = 120  # for a worker, or IPython in it, to start
PATIENCE = 4  # seconds by the clock for each CPU second allowed: the backstop for code that sleeps
GRADESCOPE_SECONDS = 2400  # its longest time-out, which replaces our results with a 0


@dataclass(frozen=True)
class TimeLimits:
    """How long an upload's code may run, in CPU seconds, so that a busy machine costs no marks."""

    cell_seconds: float = 30  # also for each call that a check makes
    total_seconds: float = 540
