"""What the judge can ask of a worker. The worker holds a receipt's names, and the cells' names."""

import base64
import builtins
import contextlib
import os
import sys
from functools import cached_property
from pathlib import Path
from typing import Any

from ..checking import settings
from ..checking.receipts import Rebuilt, Receipt
from ..checking.workspace import Workspace
from ..model.plain import decode
from .shell import Shell

RECEIPT, CELLS = "receipt", "cells"
_ABSENT = object()


class Operations:
    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data
        self._receipt = Workspace({}, {})
        self._settings: settings.Settings = {}  # the receipt's, which the cells must not inherit
        self._kept: dict[str, Any] = {}
        self._displaced: dict[str, Any] = {}

    @cached_property
    def _shell(self) -> Shell:
        return Shell(self._data)

    def _workspace(self, place: str) -> Workspace:
        return self._receipt if place == RECEIPT else self._shell.workspace

    def rebuild(self, fields: dict[str, Any], libraries: list[str]) -> None:
        receipt = Receipt(**fields)
        self._settings = receipt.settings
        with settings.applied(self._settings):
            self._receipt = Workspace(Rebuilt(receipt, self._data, libraries).namespace, {})

    def start_cells(self, beside: dict[str, str]) -> None:
        """Files are written here, under confinement, and only now can anything import them."""
        self._workspace(CELLS)
        for name, content in beside.items():
            with contextlib.suppress(OSError, ValueError):
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(base64.b64decode(content))
        sys.path += [os.getcwd(), ""]

    def open(self, label: str, source: str, ready: bool) -> dict[str, Any]:
        return self._shell.open(label, source, ready)

    def step(self, index: int) -> dict[str, Any]:
        reply = self._shell.step(index)
        if reply.pop("imports"):
            self.keep(CELLS, reply["bound"])
        return reply

    def look(self, place: str, name: str) -> Any:
        return self._workspace(place).look(name)

    def call(self, place: str, name: str, args: list[Any], kwargs: dict[str, Any]) -> Any:
        with settings.applied(self._settings if place == RECEIPT else {}):
            return self._workspace(place).call(name, args, kwargs)

    def changed(self, place: str, names: list[str]) -> Any:
        return self._workspace(place).changed(names)

    def edited(self, place: str, name: str, args: list[Any], given: list[str]) -> Any:
        return self._workspace(place).edited(name, args, given)

    def supply(self, values: dict[str, Any]) -> None:
        """Results whose given line is gone, for the later answers that read them."""
        for name, value in values.items():
            self._shell.namespace.setdefault(name, decode(value))

    def keep(self, place: str, names: list[str]) -> None:
        """Remembers what these names mean now, in case a cell reuses one or no longer sets it."""
        namespace = self._workspace(place).namespace
        self._kept |= {name: namespace[name] for name in names if name in namespace}

    def mend(self, names: list[str]) -> list[str]:
        """Gives those names and shadowed builtins their meaning back, until `unmend`."""
        namespace = self._shell.namespace
        for name in names:
            builtin = vars(builtins).get(name, _ABSENT)
            meant = self._kept.get(name, builtin)
            if meant is not _ABSENT and namespace.get(name, builtin) is not meant:
                self._displaced[name], namespace[name] = namespace.get(name, _ABSENT), meant
        return list(self._displaced)

    def unmend(self) -> None:
        while self._displaced:
            name, value = self._displaced.popitem()
            self._shell.namespace[name] = value
            if value is _ABSENT:
                del self._shell.namespace[name]
