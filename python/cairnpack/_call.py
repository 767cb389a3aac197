"""From a function's arguments to its command's, so that both run the same code."""

import json
import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._arrays import to_json
from ._errors import InputError, Note, ResultWarning, warn
from ._shapes import Part, described

Progress: TypeAlias = Callable[[float], object]

_FLAGS = dict(_native.flags())
_ANY_FLAG = "|".join(sorted({flag for own in _FLAGS.values() for flag, _ in own}))


class Call:
    """What stands in for files during one call."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._layouts: list[tuple[str, _native.Layout]] = []
        self._labels: dict[str, str] = {}

    def shape(self, shape: Any) -> str:
        """A word or a path. Arrays go through a file, and so through the same mending."""
        if isinstance(shape, Part):
            angles = "" if shape.rotations is None else f"@{text(shape.rotations)}"
            return f"{self.shape(shape.shape)}:{shape.quantity}{angles}"
        if isinstance(shape, str | os.PathLike):
            return os.fsdecode(shape)
        form = described(shape)
        path = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()), "shape.json")
        path.write_text(json.dumps(form, default=to_json), encoding="utf-8")
        self._labels[str(path)] = f"<{form.get('name') or 'shape'}>"
        return str(path)

    def hold(self, layout: _native.Layout, folder: str) -> str:
        """A name for a layout, in the folder that its scene's files are named from."""
        label = f"<layout {len(self._layouts) + 1}>" if self._layouts else "<layout>"
        self._layouts.append((os.path.join(folder, label), layout))
        return self._layouts[-1][0]

    def run(
        self, command: str, operands: Iterable[str], options: Mapping[str, Any]
    ) -> _native.Reply:
        """Runs a command with those of a function's arguments that are its flags."""
        arguments = [command]
        for flag, takes_value in _FLAGS[command]:
            value = options.get(flag.replace("-", "_"))
            if takes_value and value is not None:
                arguments.append(f"--{flag}={text(value)}")
            elif value not in (None, False, True):
                raise TypeError(f"`{flag.replace('-', '_')}` is True or False, not {value!r}")
            elif value:
                arguments.append(f"--{flag}")
        arguments += ["--", *operands]
        reply = _native.call(arguments, self._layouts, options.get("progress"), options.get("loan"))
        warn(map(self.reworded, reply.notes), Note)
        warn(map(self.reworded, reply.warnings), ResultWarning)
        return reply

    def reworded(self, message: str) -> str:
        """A command's message, with the names that a caller in Python knows."""
        for path, label in self._labels.items():
            message = message.replace(path, label)
        message = re.sub(r"(?<!\S)-o(?!\S)", "--output", message)
        flag = rf"(?<![^\s'<|])--({_ANY_FLAG})(?![\w./-])(?: <\S+?>)?"
        return re.sub(flag, lambda found: f"`{found[1].replace('-', '_')}`", message)

    def refusal(self, error: InputError) -> InputError:
        """The same for an error."""
        file = error.file and self._labels.get(error.file, error.file)
        place = error.place and self.reworded(error.place)
        if error.place and error.place.startswith("--"):
            place = place and place.replace("`", "", 2)
        return InputError(self.reworded(error.cause), self.reworded(error.remedy), file, place)


@contextmanager
def calling() -> Iterator[Call]:
    """A call, whose errors are reworded and whose files are removed."""
    with ExitStack() as cleanup:
        call = Call(cleanup)
        try:
            yield call
        except InputError as error:
            raise call.refusal(error) from None


def text(value: Any, separator: str = ",") -> str:
    """A value as the command line writes it."""
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Iterable) and not (isinstance(value, np.ndarray) and value.ndim == 0):
        return separator.join(map(text, value))
    return str(value)


def drawn(draw: Callable[[str], object]) -> bytes | None:
    """The PNG that a function writes, if it writes one."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "picture.png")
        draw(str(path))
        return path.read_bytes() if path.exists() else None
