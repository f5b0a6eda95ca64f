"""Matrix products, cut up to suit the processor. Each equals the plain `@` in its docstring.

BLAS first repacks its operands, which for a convolution's few filters costs more than the
product. On AVX-512, OpenBLAS skips that for small products and runs twice as fast. So there we
multiply a few filters at a time.
"""

from functools import cache, lru_cache

import numpy as np
from threadpoolctl import threadpool_info

from core.arrays import Array
from core.memory import empty
from core.threads import spread

# What OpenBLAS counts as small: multiplications, and for a · bᵀ also the cells of the result.
SMALL_PRODUCT, SMALL_RESULT = 1_000_000, 1200


def rows_product(a: Array, b: Array, out: Array | None = None) -> Array:
    """a @ b, for a (filters, n) and b (rows, n, columns)."""
    (filters, n), (rows, _, columns) = a.shape, b.shape
    out = empty((rows, filters, columns), b.dtype) if out is None else out
    group = _group(filters, SMALL_PRODUCT // max(n * columns, 1))
    groups = (filters // group, group)
    np.matmul(a.reshape(*groups, n), b[:, None], out=out.reshape(rows, *groups, columns))
    return out


def summed_product(a: Array, b: Array) -> Array:
    """(a @ b.mT).sum(axis=0), for a (rows, filters, columns) and b (rows, n, columns)."""
    (rows, filters, columns), n = a.shape, b.shape[1]
    group = _group(filters, min(SMALL_RESULT // n, SMALL_PRODUCT // (n * columns)))
    products = b[:, None] @ a.reshape(rows, -1, group, columns).mT
    total: Array = np.add.reduce(products).mT.reshape(filters, n)
    return total


def wide_product(a: Array, b: Array) -> Array:
    """a @ b, in two halves if it is large enough for two threads."""
    if not _worth_sharing(a, b):
        return np.matmul(a, b, out=empty((len(a), b.shape[1]), b.dtype))
    half = len(b) // 2
    first, second = spread(lambda s: a[:, s] @ b[s], [slice(half), slice(half, None)])
    first += second
    return first


def multiply_all(products: list[tuple[Array, Array, Array]]) -> None:
    """out[:] = a @ b for each (a, b, out), side by side if they are large enough."""
    if _worth_sharing(*products[0][:2]):
        spread(lambda product: np.matmul(*product), products)
    else:
        for a, b, out in products:
            np.matmul(a, b, out=out)


def _worth_sharing(a: Array, b: Array) -> bool:
    return bool(a.size * b.shape[1] > 20_000_000)


@lru_cache(1024)
def _group(filters: int, most: int) -> int:
    """The largest equal share of the filters that is at most `most`, or else all of them."""
    sizes = range(min(filters, most), 3, -1) if _has_small_kernels() else ()
    return next((size for size in sizes if filters % size == 0), filters)


@cache
def _has_small_kernels() -> bool:
    avx512 = ("SkylakeX", "Cooperlake", "SapphireRapids")
    return any(library.get("architecture") in avx512 for library in threadpool_info())
