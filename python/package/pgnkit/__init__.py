"""Read, validate, search and annotate chess games, into data frames and NumPy.

`table` streams rows to a data frame library, `games` gives editable games, and `planes` gives arrays for
training. `validate`, `repair`, `annotate`, `stats`, `standings` and `tree` do what the commands of those
names do. All take the keywords of `Choices`.
"""

from ._native import VERSION, Game, Move, Position
from .arrays import PlaneBatch
from .choices import Choices, EngineChoices, Input, Inputs, Reading
from .errors import (
    ChessError,
    EngineError,
    Error,
    InputError,
    InputNotFoundError,
    InputWarning,
    InternalError,
    OptionError,
    OutputError,
)
from .operations import annotate, repair, standings, stats, tree, validate
from .results import (
    Annotation,
    Edit,
    Finding,
    Group,
    Pairing,
    Progress,
    RepairedGame,
    Spread,
    Standing,
    Standings,
    Statistics,
    Suggestion,
    Summary,
    Tree,
    TreeMove,
    Validation,
)
from .streams import Stream, games, planes
from .tables import Table, table
from .tags import Tags

__version__: str = VERSION

__all__ = [
    "Annotation",
    "ChessError",
    "Choices",
    "Edit",
    "EngineChoices",
    "EngineError",
    "Error",
    "Finding",
    "Game",
    "Group",
    "Input",
    "InputError",
    "InputNotFoundError",
    "InputWarning",
    "Inputs",
    "InternalError",
    "Move",
    "OptionError",
    "OutputError",
    "Pairing",
    "PlaneBatch",
    "Position",
    "Progress",
    "Reading",
    "RepairedGame",
    "Spread",
    "Standing",
    "Standings",
    "Statistics",
    "Stream",
    "Suggestion",
    "Summary",
    "Table",
    "Tags",
    "Tree",
    "TreeMove",
    "Validation",
    "annotate",
    "games",
    "planes",
    "repair",
    "standings",
    "stats",
    "table",
    "tree",
    "validate",
]
