"""The types of the keyword arguments, which follow from the commands' fields.

After adding an option, run this file as a program to write them anew.
"""

import inspect
from pathlib import Path

import cairnpack

STUB = Path(__file__).parents[1] / "cairnpack/_options.pyi"
HEAD = """# Written by python/tests/test_option_types.py.
# ruff: noqa: E501
# fmt: off
from collections.abc import Sequence
from typing import Literal, TypedDict

from numpy.typing import ArrayLike

from ._shapes import PathLike, ShapeLike
"""


def stub():
    text = HEAD
    for function in (getattr(cairnpack, name) for name in cairnpack.__all__ if name.islower()):
        written = inspect.signature(function.__wrapped__).parameters
        text += f"\nclass {function.__name__.title()}(TypedDict, total=False):\n"
        for name, parameter in inspect.signature(function).parameters.items():
            text += "" if name in written else f"    {name}: {parameter.annotation}\n"
    return text


def test_the_stub_has_every_option():
    assert STUB.read_text() == stub(), f"run {__file__}"


if __name__ == "__main__":
    STUB.write_text(stub())
