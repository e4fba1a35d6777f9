"""The exceptions and the warning. A broken game raises none: it is a finding."""


class Error(Exception):
    """The base of pgnkit's exceptions."""


class InputError(Error, OSError):
    """An input cannot be opened, unpacked or read."""


class InputNotFoundError(InputError, FileNotFoundError):
    """An input does not exist."""


class OutputError(Error, OSError):
    """An output was refused, or cannot be written. No file has changed."""


class OptionError(Error, ValueError):
    """An argument has a wrong value, such as an unknown column or a bad expression."""


class ChessError(Error, ValueError):
    """A move, a FEN or an edit of a game is refused."""


class EngineError(Error, RuntimeError):
    """An outside engine cannot be started, or has failed."""


class InternalError(Error, RuntimeError):
    """A bug in pgnkit."""


class InputWarning(UserWarning):
    """Something that the result does not show, such as a guessed encoding or a file that is cut off."""
