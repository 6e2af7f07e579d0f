"""What samesense raises and warns."""

import inspect
import warnings
from pathlib import Path


class SamesenseError(Exception):
    """Base of every error that samesense raises on purpose."""


class InputError(SamesenseError, ValueError):
    """A text, option or file of the caller's can't be used."""


class InputTypeError(InputError, TypeError):
    """An argument has the wrong type, such as None for a text."""


class ModelError(SamesenseError):
    """A model is unknown, untrained, damaged or from a later release."""


class ResourceError(SamesenseError):
    """A data set or other download is missing or damaged."""


class MissingExtraError(SamesenseError, ImportError):
    """A feature needs an optional part of the install."""


class SamesenseWarning(UserWarning):
    """A result was given but deserves a look. `code` is stable; the message may be reworded."""

    def __init__(self, message: str, code: str = "general") -> None:
        super().__init__(message)
        self.code = code


def warn(warning: SamesenseWarning) -> None:
    """Warn from the caller's own line, however many of our frames lie between."""
    package, level, frame = str(Path(__file__).parent), 1, inspect.currentframe()
    while frame is not None and frame.f_code.co_filename.startswith(package):
        level, frame = level + 1, frame.f_back
    warnings.warn(warning, stacklevel=level)
