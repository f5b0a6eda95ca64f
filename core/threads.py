"""Sharing work among threads without changing the result.

The engine always cuts a job into the same pieces and combines them in the same order. Threads
decide only who computes which piece. BLAS is held to one thread: at these sizes more are slower.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

MAX_THREADS = 64
_threads = ContextVar("threads", default=1)
_pool = ThreadPoolExecutor(MAX_THREADS)
_libraries = cache(ThreadpoolController)


@contextmanager
def using_threads(count: int) -> Iterator[None]:
    token = _threads.set(count)
    try:
        with _libraries().limit(limits=1, user_api="blas"), np.errstate():
            # NumPy copies slices into a buffer of this size. Ours are long enough to do without.
            np.setbufsize(256)
            yield
    finally:
        _threads.reset(token)


def spread[Piece, Result](
    work: Callable[[Piece], Result], pieces: Sequence[Piece], *, worthwhile: bool = True
) -> list[Result]:
    """`[work(piece) for piece in pieces]`, on as many threads as are allowed.

    Waking a thread takes a tenth of a millisecond, so only longer work is `worthwhile`.
    """
    helpers = min(_threads.get(), len(pieces)) - 1 if worthwhile else 0
    if helpers < 1:
        return [work(piece) for piece in pieces]

    waiting = iter(enumerate(pieces))

    def take_pieces() -> dict[int, Result]:
        _threads.set(1)
        return {index: work(piece) for index, piece in waiting}

    futures = [_pool.submit(copy_context().run, take_pieces) for _ in range(helpers)]
    results = copy_context().run(take_pieces)
    for future in futures:
        results |= future.result()
    return [results[index] for index in range(len(pieces))]
