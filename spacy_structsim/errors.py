"""The package's exceptions and its warning. Every message names the fix."""

__all__ = [
    "ArgumentTypeError",
    "InputError",
    "MissingDependencyError",
    "MissingFolderError",
    "SettingsError",
    "StructSimError",
    "StructSimWarning",
]


class StructSimError(Exception):
    """Base of every error that this package raises on purpose."""


class SettingsError(StructSimError, ValueError):
    """A setting, or the pipeline itself, cannot work as given."""


class MissingFolderError(SettingsError):
    """A model is named by a folder that is not there."""


class InputError(StructSimError, ValueError):
    """A text, Doc or file cannot be used."""


class ArgumentTypeError(StructSimError, TypeError):
    """An argument has the wrong type."""


class MissingDependencyError(StructSimError, ImportError):
    """An optional package, program or spaCy pipeline is not installed."""


class StructSimWarning(UserWarning):
    """The work went on, but not quite as asked."""
