"""Linear algebra on many small matrices at once, with the batch as the last axis.

LAPACK takes one matrix at a time, and at this size spends most of its time getting started. Written as arithmetic
along the batch, the same work fills the processor's vector lanes, and takes about half as long.
"""

import jax
import jax.numpy as jnp
from jax import Array

_WIDE = 8


@jax.jit
def multiply(left: Array, right: Array) -> Array:
    """(rows, inner, lane) by (inner, columns, lane). Unrolled, so that it compiles to one pass."""
    product = left[:, 0, None] * right[None, 0]
    for inner in range(1, len(right)):
        product += left[:, inner, None] * right[None, inner]
    return product


def apply(matrix: Array, columns: Array) -> Array:
    """`multiply` for small products, where unrolling would only slow tracing down."""
    return (matrix[:, :, None] * columns[None]).sum(axis=1)


def product(matrix: Array, columns: Array) -> Array:
    """`multiply`, by the matrix library once there are enough columns to pay for it."""
    return multiply(matrix, columns) if columns.shape[1] < _WIDE else jnp.einsum("ijl,jkl->ikl", matrix, columns)


def gram(left: Array, right: Array) -> Array:
    """The transpose of `left` by `right`, with the lanes first."""
    if left.shape[1] < _WIDE:
        return apply(left.swapaxes(0, 1), right).transpose(2, 0, 1)
    return jnp.einsum("ijl,ikl->ljk", left, right)


@jax.jit  # so that each size is traced once
def invert(precision: Array, noise: Array) -> tuple[Array, Array, Array]:
    """The inverse of a positive definite matrix, the root of its determinant, and a draw with that covariance.

    `noise` is standard Normal, shaped (size, 1, lane). Halves are eliminated in turn, by Schur complements.
    """
    if len(precision) == 1:
        root = jnp.sqrt(precision)
        return 1 / precision, root[0, 0], noise / root
    half = len(precision) // 2
    first, first_root, first_draw = invert(precision[:half, :half], noise[:half])
    gain = multiply(first, precision[:half, half:])
    second, second_root, second_draw = invert(
        precision[half:, half:] - multiply(precision[half:, :half], gain), noise[half:]
    )
    corner = -multiply(gain, second)
    top = jnp.concatenate([first - multiply(corner, gain.swapaxes(0, 1)), corner], axis=1)
    bottom = jnp.concatenate([corner.swapaxes(0, 1), second], axis=1)
    draw = jnp.concatenate([first_draw - apply(gain, second_draw), second_draw])
    return jnp.concatenate([top, bottom]), first_root * second_root, draw
