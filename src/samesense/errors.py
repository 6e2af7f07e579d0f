"""What samesense raises and warns."""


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
