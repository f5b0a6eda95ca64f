"""Matrix products, cut up to suit the processor. Each equals the plain `@` in its docstring.

BLAS first repacks its operands, which for a layer's few units costs as much as the product. On
AVX-512, OpenBLAS skips that for small products and runs twice as fast. So there we multiply a few
rows at a time.
"""

from functools import cache, lru_cache

import numpy as np
from threadpoolctl import threadpool_info

from core.arrays import Array
from core.memory import empty
from core.threads import spread

# What OpenBLAS counts as small: multiplications, and for a · bᵀ also the cells of the result.
SMALL_PRODUCT, SMALL_RESULT = 1_000_000, 1200


def product(a: Array, b: Array, out: Array | None = None) -> Array:
    """a @ b, for a (rows, n) and b (n, columns). b, or both, may be a stack of such matrices."""
    (rows, n), columns, stack = a.shape[-2:], b.shape[-1], b.shape[:-2]
    out = empty((*stack, rows, columns), b.dtype) if out is None else out
    if n == 1:  # `matmul` would take twenty times as long
        return np.multiply(a, b, out=out)
    group = _group(rows, n, columns, b.strides[-1] > b.itemsize)
    if group == rows:
        return np.matmul(a, b, out=out)
    groups, end = (rows // group, group), rows - rows % group
    grouped = a[..., :end, :].reshape(*a.shape[:-2], *groups, n)
    np.matmul(grouped, b[..., None, :, :], out=out[..., :end, :].reshape(*stack, *groups, columns))
    if end < rows:
        np.matmul(a[..., end:, :], b, out=out[..., end:, :])
    return out


def summed_product(a: Array, b: Array) -> Array:
    """(a @ b.mT).sum(axis=0), for a (stack, rows, n) and b (stack, columns, n)."""
    total: Array = np.add.reduce(product(b, a.mT)).T
    return total


def wide_product(a: Array, b: Array) -> Array:
    """a @ b, in two halves if it is large enough for two threads."""
    if not _worth_sharing(a, b):
        return product(a, b)
    half = len(b) // 2
    first, second = spread(lambda s: product(a[:, s], b[s]), [slice(half), slice(half, None)])
    first += second
    return first


def multiply_all(products: list[tuple[Array, Array, Array]]) -> None:
    """out[:] = a @ b for each (a, b, out), side by side if they are large enough."""
    spread(lambda abo: product(*abo), products, worthwhile=_worth_sharing(*products[0][:2]))


def _worth_sharing(a: Array, b: Array) -> bool:
    return bool(a.size * b.shape[1] > 20_000_000)


@lru_cache(1024)
def _group(rows: int, n: int, columns: int, transposed: bool) -> int:
    """How many rows make a small product, in equal groups if possible. Else all of them."""
    most = min(rows, SMALL_PRODUCT // max(n * columns, 1))
    if transposed:
        most = min(most, SMALL_RESULT // columns)
    if most < 4 or not _has_small_kernels():
        return rows
    equal = (size for size in range(most, max(most // 2, 3), -1) if rows % size == 0)
    return next(equal, most - most % 4)


@cache
def _has_small_kernels() -> bool:
    avx512 = ("SkylakeX", "Cooperlake", "SapphireRapids")
    return any(library.get("architecture") in avx512 for library in threadpool_info())
