"""Library settings that change what an answer gives, such as `sklearn.set_config`.

The grader starts with every library's defaults. A receipt carries the few settings in `CARRIED`,
and a check proves an answer with all the others back at their defaults.
"""

import contextlib
import decimal
import sys
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

Settings = dict[str, Any]  # each name starts with its family's, as in "sklearn.assume_finite"

CARRIED = {
    "sklearn.transform_output",
    "sklearn.assume_finite",
    "sklearn.enable_metadata_routing",
    "pandas.mode.copy_on_write",
    "pandas.mode.chained_assignment",
    "pandas.future.infer_string",
    "pandas.future.no_silent_downcasting",
    "pandas.display.precision",
    "numpy.seterr.divide",
    "numpy.seterr.invalid",
    "numpy.seterr.over",
    "numpy.seterr.under",
    "numpy.printoptions.precision",
    "numpy.printoptions.suppress",
    "decimal.prec",
    "decimal.rounding",
    "sys.recursionlimit",
}

# These are numpy's defaults, for which it cannot be asked.
_NUMPY_ERRORS = {"divide": "warn", "over": "warn", "under": "ignore", "invalid": "warn"}
_NUMPY_PRINTING = {"precision": 8, "suppress": False, "threshold": 1000, "linewidth": 75}
_NUMPY_PRINTING |= {"edgeitems": 3, "legacy": False}
_PANDAS_GROUPS = ("mode", "future", "compute", "display")


@dataclass(frozen=True)
class _Family:
    """The settings that one function of one library sets."""

    defaults: Callable[[], Settings]
    get: Callable[[str], Any]
    set: Callable[[str, Any], Any]


def _sklearn() -> Any:
    """Imports scikit-learn on first use, because importing it is slow."""
    import sklearn

    return sklearn


def _sklearn_defaults() -> Settings:
    if "sklearn" not in sys.modules:  # so nobody has set any, and importing it is slow
        return {}
    with ThreadPoolExecutor(1) as pool:  # each new thread starts with the defaults
        return dict(pool.submit(_sklearn().get_config).result())


@cache
def _pandas_defaults() -> Settings:
    """Finds each option's default by resetting it for a moment, as pandas does not list them."""
    defaults = {}
    for group in _PANDAS_GROUPS:
        for option in dir(getattr(pd.options, group)):
            name = f"{group}.{option}"
            with contextlib.suppress(KeyError):  # a group of further options, such as display.html
                now = pd.get_option(name)
                pd.reset_option(name)
                defaults[name] = pd.get_option(name)
                pd.set_option(name, now)
    return defaults


def _set_numpy_printing(name: str, value: Any) -> None:
    formatter = np.get_printoptions()["formatter"]  # numpy drops it unless it is given again
    np.set_printoptions(formatter=formatter, **{name: value})


_FAMILIES = {
    "sklearn": _Family(
        _sklearn_defaults,
        lambda name: _sklearn().get_config()[name],
        lambda name, value: _sklearn().set_config(**{name: value}),
    ),
    "pandas": _Family(_pandas_defaults, pd.get_option, pd.set_option),
    "numpy.seterr": _Family(
        lambda: _NUMPY_ERRORS,
        lambda name: dict(np.geterr())[name],
        lambda name, value: np.seterr(**{name: value}),
    ),
    "numpy.printoptions": _Family(
        lambda: _NUMPY_PRINTING,
        lambda name: dict(np.get_printoptions())[name],
        _set_numpy_printing,
    ),
    "decimal": _Family(
        lambda: {"prec": 28, "rounding": decimal.ROUND_HALF_EVEN},
        lambda name: getattr(decimal.getcontext(), name),
        lambda name, value: setattr(decimal.getcontext(), name, value),
    ),
    "sys": _Family(
        lambda: {"recursionlimit": 1000},
        lambda name: sys.getrecursionlimit(),
        lambda name, value: sys.setrecursionlimit(value),
    ),
}


def to_carry() -> Settings:
    """Gives the values of those settings in `CARRIED` that are not at their defaults."""
    return {name: value for name, value, _ in _changed() if name in CARRIED}


def left_behind() -> Settings:
    """Gives the default of each changed setting that a receipt does not carry."""
    return {name: default for name, _, default in _changed() if name not in CARRIED}


def _changed() -> list[tuple[str, Any, Any]]:
    """Lists the name, value and default of each setting that has been changed."""
    changed = []
    with warnings.catch_warnings(action="ignore"):  # merely reading an outdated option warns
        for prefix, family in _FAMILIES.items():
            for name, default in family.defaults().items():
                value = family.get(name)
                if value != default:
                    changed.append((f"{prefix}.{name}", value, default))
    return changed


@contextlib.contextmanager
def applied(settings: Settings) -> Iterator[None]:
    """Puts these settings in force for a while. One that this version lacks is passed over."""
    before = _set(settings)
    try:
        yield
    finally:
        _set(before)


def _set(settings: Settings) -> Settings:
    """Sets what it can, and gives the values that those settings had."""
    before = {}
    with warnings.catch_warnings(action="ignore"):
        for full_name, value in settings.items():
            with contextlib.suppress(Exception):
                family, name = _family_of(full_name)
                was = family.get(name)
                family.set(name, value)
                before[full_name] = was
    return before


def _family_of(full_name: str) -> tuple[_Family, str]:
    """Gives a setting's family, and its name within that family."""
    for prefix, family in _FAMILIES.items():
        if full_name.startswith(f"{prefix}."):
            return family, full_name.removeprefix(f"{prefix}.")
    raise KeyError(full_name)
