"""The usual `import ... as ...`, by which people write a library's names."""

from .kernels import ABBREVIATIONS

USUAL = {
    "jnp": "jax.numpy",
    "np": "numpy",
    "pd": "pandas",
    "plt": "matplotlib.pyplot",
    "tf": "tensorflow",
    **ABBREVIATIONS,
}
