"""A game in progress, on the referee or on a student's classes, and the bots that play it."""

from .bugs import StudentBug
from .code import REFEREE, Code, choose_code
from .game import Table
from .records import Record, load_record
from .seats import BOTS, MY_BOT, Seat, seats_for
from .view import View

__all__ = [
    "BOTS",
    "MY_BOT",
    "REFEREE",
    "Code",
    "Record",
    "Seat",
    "StudentBug",
    "Table",
    "View",
    "choose_code",
    "load_record",
    "seats_for",
]
