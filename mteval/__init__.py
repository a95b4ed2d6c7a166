"""Human evaluation of machine translation. The Python API is what this module exports."""

from mteval.errors import InputError
from mteval.version import __version__

__all__ = ["InputError", "__version__"]
