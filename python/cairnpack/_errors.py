"""Exceptions and warnings."""

import sys
import warnings
from collections.abc import Iterable
from types import FrameType


class InputError(ValueError):
    """Bad input, for which the command exits with status 2.

    Attributes:
        cause: What is wrong.
        remedy: What can be done about it.
        file: The file that is at fault, or None.
        place: The line, key or option that is at fault, or None.
        kind: "option", "file", "malformed", "version", "does_not_fit", "limit", "bug" or "invalid".
    """

    def __init__(
        self,
        cause: str,
        remedy: str,
        file: str | None = None,
        place: str | None = None,
        kind: str = "invalid",
    ) -> None:
        super().__init__(cause, remedy, file, place, kind)
        self.cause, self.remedy, self.file, self.place, self.kind = cause, remedy, file, place, kind

    def __str__(self) -> str:
        where = "".join(f"{part}: " for part in (self.file, self.place) if part)
        return f"{where}{self.cause}; {self.remedy}"


class Note(UserWarning):
    """Something was mended, assumed or left out. `quiet=True` hides these."""


class ResultWarning(UserWarning):
    """Something is amiss with a result, such as a run that did not come to rest."""


def warn(messages: Iterable[str], category: type[Warning]) -> None:
    """Issues warnings at the line that called into the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, category, stacklevel=level)
