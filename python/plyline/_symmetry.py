"""The rotations and reflections of a game, for augmenting training data."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from plyline._arrays import as_actions, ending_in

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


class Symmetry:
    """A rotation or reflection under which the rules stay the same. See `Batch.symmetries`.

    Each method returns a new array, and takes one item or any array of them.
    """

    def __init__(self, size: tuple[int, int], cells: list[int], actions: list[int]) -> None:
        """`cells` gives the image of each cell in reading order, and `actions` of each action."""
        self._size = size
        self._action_images = as_actions(actions)
        self._cell_sources = as_actions(cells).argsort()
        self._action_sources = self._action_images.argsort()

    def observations(self, planes: ArrayLike) -> NDArray[Any]:
        """Turns planes of the shape (..., height, width)."""
        array = ending_in(planes, self._size, "planes")
        cells = array.reshape(*array.shape[:-2], len(self._cell_sources))
        return cells.take(self._cell_sources, axis=-1).reshape(array.shape)

    def policy(self, values: ArrayLike) -> NDArray[Any]:
        """Turns a policy, a mask or any other array with the shape (..., actions)."""
        array = ending_in(values, self._action_sources.shape, "a policy")
        return array.take(self._action_sources, axis=-1)

    def actions(self, actions: ArrayLike) -> NDArray[Any]:
        """Turns the numbers of actions."""
        array, count = as_actions(actions), len(self._action_images)
        unknown = array[(array < 0) | (array >= count)]
        if unknown.size > 0:
            raise ValueError(f"an action must be from 0 to {count - 1}, not {unknown[0]}")
        return self._action_images.take(array)

    def inverse(self) -> Symmetry:
        """The symmetry that undoes this one."""
        return Symmetry(self._size, self._cell_sources.tolist(), self._action_sources.tolist())
