"""Checks the arrays that callers give."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trihit._errors import InvalidArgumentError

Floats = NDArray[np.float32]


def rows(name: str, values: ArrayLike, *shapes: tuple[int, ...]) -> Floats:
    """Returns a row for each item. `values` is a list of items of one of the shapes, or one item."""
    try:
        array = np.asarray(values, dtype="<f4")
    except (TypeError, ValueError) as error:
        raise InvalidArgumentError(f"{name} is not an array of numbers: {error}") from None
    if array.shape != (0,) and array.shape not in shapes and array.shape[1:] not in shapes:
        wanted = " or ".join(str(("n", *shape)).replace("'", "") for shape in shapes)
        raise InvalidArgumentError(f"{name} has the shape {array.shape}; give {wanted}")
    return array.reshape(-1, math.prod(shapes[0]))


def indices(name: str, values: ArrayLike) -> NDArray[np.uint32]:
    array = np.asarray(values)
    if array.size and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() >= 2**32):
        raise InvalidArgumentError(f"{name} must be integers, counted from 0")
    return array.astype("<u4")


def names(name: str, values: Iterable[str]) -> list[str]:
    """A single name is not taken for a list of its letters."""
    listed = [values] if isinstance(values, str) else list(values)
    if not all(isinstance(each, str) for each in listed):
        raise InvalidArgumentError(f"{name} must be names, as strings")
    return listed
