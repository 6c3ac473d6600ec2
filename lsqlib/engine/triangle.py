"""The R of [X Y] = QR, without Q."""

import numpy as np

from lsqlib.engine.gram import Inverse
from lsqlib.engine.problem import EPS, lengths, qr_triangle, row_blocks
from lsqlib.engine.scaled import Scaled
from lsqlib.inputs import Array

GOLDEN = (5**0.5 - 1) / 2  # its multiples pick rows evenly, and fall into step with no pattern


def of_system(system: Scaled) -> Array:
    """The rows of the triangle that belong to X: at most n of them, each of length n + k."""
    quick = _by_whitening(system)
    return by_reflections(system.weighted(system.table).T)[: system.n] if quick is None else quick


def fewer_rows(X: Array, y: Array) -> tuple[Array, Array]:
    """A and b, of n + 1 rows, with ‖Aθ − b‖ = ‖Xθ − y‖ for every θ. A short X stays as it is."""
    m, n = X.shape
    if m < max(1000, 4 * n):
        return X, y
    R = by_reflections(np.column_stack([X, y]))
    return R[:, :n].copy(), R[:, n].copy()


def by_reflections(stack: Array) -> Array:
    """Householder's QR, of blocks that fit in the cache and then of their stacked Rs."""
    width = stack.shape[1]
    # Past about 8,000 entries OpenBLAS wakes its threads for each column, which narrow blocks
    # do not repay.
    rows = min(1024, 8000 // width) if width <= 32 else 40 * width
    while len(stack) > rows:
        blocks = row_blocks(len(stack), rows)
        stack = np.vstack([qr_triangle(stack[block]) for block in blocks])
    return qr_triangle(stack)


def _by_whitening(system: Scaled) -> Array | None:
    """For a tall X, by matrix products alone. None if a sample of rows does not resemble the rest.

    The sample's own R makes the columns of XR⁻¹ nearly orthogonal, and Cholesky of their Gram
    matrix then loses nothing. Y is replaced by what the sample's θ leaves of it.
    """
    n, (width, m) = system.n, system.table.shape
    count = 2 * width + 40
    if system.examples < max(1000, 8 * count):
        return None
    picked = (np.arange(count) * GOLDEN % 1 * system.examples).astype(np.intp)
    sample = system.weighted(system.table, np.append(picked, np.arange(system.examples, m)))
    sample[:, :count] *= (system.examples / count) ** 0.5
    rough = qr_triangle(sample.T)[:n]
    if not rough.diagonal().all():
        return None
    whitener = np.linalg.inv(rough[:, :n])
    growth = float(np.linalg.norm(whitener * lengths(rough[:, :n])[:, None]))
    if not growth * EPS < 1e-3:
        return None

    turn = np.hstack([whitener, -whitener @ rough[:, n:]])
    products = np.zeros((n, width))
    for block in row_blocks(m, max(2048, 2**16 // width)):
        part = system.weighted(system.table, block).T
        turned = part[:, :n] @ turn
        turned[:, n:] += part[:, n:]
        # NumPy halves the work for AᵀA, which pays unless Y has many columns.
        products += (turned.T @ turned)[:n] if width < 2 * n else turned[:, :n].T @ turned
    inverse = Inverse.of(products[:, :n])
    if inverse is None or inverse.worst > max(growth, 100):
        return None
    # With products = UᵀU, these rows are [U, U⁻ᵀ times the products with Y].
    correction = (inverse.root / inverse.norms).T @ products
    triangle = np.triu(correction[:, :n]) @ rough
    triangle[:, n:] += correction[:, n:]
    return triangle
