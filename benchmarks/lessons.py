"""How often each lesson shows on unscreened data: python benchmarks/lessons.py ACTIVITY..."""

import sys
import warnings

from forestlab.authoring.drawing.screen import draws_of
from forestlab.authoring.drawing.solution import lines_of
from forestlab.authoring.reading.source import read_source
from measure import REPOSITORY

SEEDS = 30

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for activity in sys.argv[1:]:
        for name, kind in draws_of(REPOSITORY / "solutions" / activity).items():
            lines = lines_of(read_source(REPOSITORY / "solutions" / activity))
            draws = [kind(seed, [REPOSITORY / "data"], lines) for seed in range(SEEDS)]
            for lesson in kind.lessons():
                shown = sum(bool(lesson(draw)) for draw in draws)
                print(f"{activity} {name} {shown}/{SEEDS}: {vars(lesson)['claim']}", flush=True)
