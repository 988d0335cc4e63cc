"""The check that an adapter's library is there."""

from importlib import import_module

from spacy_structsim.errors import MissingDependencyError

__all__ = ["require"]


def require(extra: str, module: str, package: str) -> None:
    """Import the module, or say how to get it."""
    try:
        import_module(module)
    except ImportError as error:
        raise MissingDependencyError(
            f"This adapter needs the extra {extra!r} ({error}). Install its package: "
            f"pip install {package}"
        ) from error
