"""The old name, until titles has moved."""

from cddgen.words.network_vectors import embed as guess

__all__ = ["guess"]
