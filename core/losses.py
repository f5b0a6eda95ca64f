"""How wrong an answer is, and which way each logit should move to make it less so."""

import numpy as np

from core.arrays import Array
from core.parts import Part

# e⁻⁴⁰ is as good as zero, and far smaller numbers (subnormal ones) are very slow to multiply.
_FLOOR = -40


def softmax(logits: Array) -> Array:
    """pᵢ = exp(zᵢ) / Σ exp(z), for logits of shape (batch, classes)."""
    return _softmax(logits)[0]


def _softmax(logits: Array) -> tuple[Array, Array]:
    """p and log p. Taking off the largest logit changes neither, and nothing can overflow."""
    shifted = logits - logits.max(axis=1, keepdims=True)
    exponentials = np.exp(np.maximum(shifted, _FLOOR))
    total = exponentials.sum(axis=1, keepdims=True)
    return exponentials / total, shifted - np.log(total)


def one_hot(labels: Array, logits: Array) -> Array:
    """Integer labels (batch,) as rows of 0 and 1, shaped like `logits`. One-hot ones stay."""
    if labels.ndim == 1:
        labels = (np.arange(logits.shape[1])[:, None] == labels).T
    return labels.astype(logits.dtype)


class Loss(Part):
    def __call__(self, logits: Array, labels: Array) -> tuple[float, Array]:
        """The batch's mean loss, and its gradient with respect to the logits."""
        raise NotImplementedError


class CrossEntropy(Loss):
    """L = −Σ t·log p, whose gradient through the softmax is just p − t."""

    name = "cross-entropy"
    title = "Cross-entropy"

    def __call__(self, logits: Array, labels: Array) -> tuple[float, Array]:
        p, log_p = _softmax(logits)
        target = one_hot(labels, logits)
        return -float(np.vdot(target.T, log_p.T)) / len(p), (p - target) / len(p)


class SquaredError(Loss):
    """L = ½ Σ (p − t)². With e = p − t, softmax's Jacobian makes the gradient p · (e − Σ p·e)."""

    name = "squared-error"
    title = "Squared error"

    def __call__(self, logits: Array, labels: Array) -> tuple[float, Array]:
        p = softmax(logits)
        error = p - one_hot(labels, logits)
        gradient = p * (error - (p * error).sum(axis=1, keepdims=True))
        return 0.5 * float((error * error).sum()) / len(p), gradient / len(p)
