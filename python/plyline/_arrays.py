"""Makes and checks NumPy arrays. NumPy is imported on first use, since it is optional."""

from __future__ import annotations

import operator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, SupportsIndex

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


def view(buffer: bytearray, dtype: str, *row: int) -> NDArray[Any]:
    """The bytes as an array whose rows have the shape `row`, without a copy."""
    import numpy as np

    return np.frombuffer(buffer, dtype).reshape(-1, *row)


def as_integer(value: SupportsIndex, name: str) -> int:
    """The value as an int. A bool is refused, as it is in an array of actions."""
    if not isinstance(value, bool):
        with suppress(TypeError):
            return operator.index(value)
    raise TypeError(f"{name} must be one integer, not {value!r}")


def as_actions(values: ArrayLike) -> NDArray[Any]:
    """The values as an array of int64. Floats and bools are refused, not rounded."""
    import numpy as np

    array = np.asarray(values)
    if array.dtype.kind == "U":
        raise TypeError("actions must be integers, not strings; Batch.action gives that of a move")
    if array.dtype.kind not in "iu" and array.size > 0:
        raise TypeError(f"actions must be integers, not {array.dtype}")
    return array.astype(np.int64, copy=False)


def ending_in(values: ArrayLike, axes: tuple[int, ...], name: str) -> NDArray[Any]:
    """The values as an array, whose last axes must have these lengths."""
    import numpy as np

    array = np.asarray(values)
    if array.shape[-len(axes) :] != axes:
        expected = ", ".join(map(str, axes))
        raise ValueError(f"{name} must have the shape (..., {expected}), not {array.shape}")
    return array
