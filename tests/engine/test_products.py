import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from core.layers import products

sizes = st.sampled_from([1, 3, 23, 100, 291])


@pytest.fixture(scope="module", autouse=True)
def small_kernels():
    """Products are cut up only on some processors. Test that on all of them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(products, "_has_small_kernels", lambda: True)
        patch.setattr(products, "_group", products._group.__wrapped__)
        yield


@given(sizes, sizes, sizes, st.sampled_from([(), (2,)]), st.booleans())
def test_a_product_in_groups_equals_the_plain_one(rows, n, columns, stack, transposed):
    random = np.random.default_rng(0)
    a, b = random.normal(size=(rows, n)), random.normal(size=(*stack, n, columns))
    if transposed:
        b = b.mT.copy().mT
    assert_allclose(products.product(a, b), a @ b, atol=1e-10)


@given(sizes, sizes, sizes)
def test_a_summed_product_equals_the_plain_one(rows, n, columns):
    random = np.random.default_rng(0)
    a, b = random.normal(size=(3, rows, n)), random.normal(size=(3, columns, n))
    assert_allclose(products.summed_product(a, b), np.einsum("srn,scn->rc", a, b), atol=1e-10)
