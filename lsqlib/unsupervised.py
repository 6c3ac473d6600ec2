"""The two algorithms behind the warm-up's demonstrations of learning without answers."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from lsqlib.inputs import Array


def k_means(points: Array, centres: Array) -> Iterator[tuple[NDArray[np.intp], Array]]:
    """Yield each point's group, and the centres, after every half-step until nothing changes.

    points is (m, n) and centres is (k, n). Points join their nearest centre, then the centres
    move to the mean of their points. A centre with no points stays where it is.

    >>> *_, (groups, centres) = k_means(np.array([[0.0], [2], [9], [11]]), np.array([[0.0], [2]]))
    >>> groups.tolist(), centres.tolist()
    ([0, 0, 1, 1], [[1.0], [10.0]])
    """
    groups = None
    while True:
        nearest = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
        if groups is not None and np.array_equal(nearest, groups):
            return
        groups = nearest
        yield groups, centres
        centres = centres.astype(float)
        for group in np.unique(groups):
            centres[group] = points[groups == group].mean(axis=0)
        yield groups, centres


def whiten(points: Array) -> Array:
    """Use the SVD to give an (m, n) cloud of points a spread of 1 in every direction.

    >>> cloud = whiten(np.array([[1.0, 2], [2, 3], [4, 4], [5, 9]]))
    >>> np.allclose(cloud.T @ cloud / 4, np.eye(2))
    True
    """
    along_axes, _, axes = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    # Either end of an axis will do for the SVD, so fix one to get the same result everywhere.
    return along_axes * np.copysign(np.sqrt(len(points)), axes[:, 0])
