"""The strong bot."""

from __future__ import annotations

from ..rules.matches import Match, best_matches
from .bots import GreedyBot
from .view import View


class StrongBot(GreedyBot):
    def lay(self, view: View) -> list[Match]:
        return best_matches(view.hand)
