"""The strong bot. It counts cards, keeps matches back while that is safe, and goes out to win.

It rates the position that each of its choices would leave, in points, and takes the best.
Groups of cards are integers, as in rules.matches.
"""

from __future__ import annotations

from itertools import chain

from ..rules.cards import PACK, points, total_points
from ..rules.matches import (
    BIT,
    CLUBS,
    Match,
    best_matches,
    bits_of,
    cards_of,
    find_matches,
    matched_bits,
)
from ..rules.referee import river_matches
from .view import View

# What things are worth, in points or as a share of their cards' points. A search over
# games against the greedy bot found these; the result is not sensitive to small changes.
HELD_MATCH = 0.8
HELD_LOOSE = 0.4
LOST_IF_CAUGHT = 0.85
ROOM_PER_CARD = 4
WAITING_MATCH = 0.5
WAITING_LOOSE_CARD = -2.5
HAND_OUT = 0.15
RIVER_OUT = 0.3
GIFT = 20
GIFT_PER_CARD = 2
FRESH_CARD = 10
CERTAIN = 1000

_LEAST_POINTS = min(map(points, PACK))
_WORTH = {
    worth: bits_of(card for card in PACK if points(card) == worth)
    for worth in set(map(points, PACK))
}
_TRIPLES = [bits_of(match) for match in find_matches(PACK) if len(match) == 3]
# For each card, the pairs that make a match with it.
_PAIRS = {bit: [triple ^ bit for triple in _TRIPLES if triple & bit] for bit in BIT.values()}


def _points(cards: int) -> int:
    return sum(worth * (cards & group).bit_count() for worth, group in _WORTH.items())


class StrongBot:
    def take(self, view: View) -> tuple[int, Match] | None:
        judge = Judge(view)
        best, best_rating = None, judge.rate(judge.hand, judge.river, 0) + FRESH_CARD
        for position in view.options:
            pool = view.hand + view.river[position:]
            for match in river_matches(view.hand, view.river, position):
                rest = [card for card in pool if card not in match]
                laid = bits_of(chain(match, *best_matches(rest)))
                left = bits_of(pool) ^ laid
                if left.bit_count() <= 1 and (judge.wins(_points(laid)) or len(rest) <= 1):
                    rating = judge.rate_going_out(_points(laid))
                else:
                    rating = judge.rate(left, judge.river[:position], _points(laid))
                if rating > best_rating:
                    best, best_rating = (position, match), rating
        return best

    def lay(self, view: View) -> list[Match]:
        matches = best_matches(view.hand)
        if not matches:
            return []
        all_but_one = [[other for other in matches if other != match] for match in matches]
        judge = Judge(view)
        return max([matches, *all_but_one, []], key=judge.rate_laying)

    def discard(self, view: View) -> str:
        judge = Judge(view)
        return max(view.hand, key=lambda card: judge.rate_discard(judge.hand, card, 0))


class Judge:
    """Rates positions from what one view shows."""

    def __init__(self, view: View) -> None:
        assert view.seat is not None
        rivals = [seat for seat in range(len(view.laid)) if seat != view.seat]
        following = (view.seat + 1) % len(view.laid)
        self.hand = bits_of(view.hand)
        self.river = [BIT[card] for card in view.river]
        self._unseen = bits_of(view.unseen)
        self._deck_size = view.deck_size
        self._is_last_turn = view.deck_size < len(view.laid)
        self._rival_cards = bits_of(view.known[following])
        hidden = [
            size - len(known) for size, known in zip(view.hand_sizes, view.known, strict=True)
        ]
        self._rival_has = hidden[following] / max(len(view.unseen), 1)
        shortest = min(view.hand_sizes[seat] for seat in rivals)
        self._risk = 1 if shortest <= 3 else 0.4 if shortest <= 5 else 0
        laid = [sum(map(total_points, matches)) for matches in view.laid]
        self._sure_lead = laid[view.seat] - max(
            laid[seat] - total_points(view.known[seat]) - _LEAST_POINTS * hidden[seat]
            for seat in rivals
        )

    def wins(self, laid: int) -> bool:
        """Whether going out after laying these points would win, whatever is hidden."""
        return self._sure_lead + laid > 0

    def rate_going_out(self, laid: int) -> float:
        return laid + (CERTAIN if self.wins(laid) or not self._deck_size else -CERTAIN)

    def rate_laying(self, matches: list[Match]) -> float:
        laid = bits_of(chain(*matches))
        left = self.hand ^ laid
        if left.bit_count() <= 1:
            return self.rate_going_out(_points(laid))
        return max(self.rate_discard(left, card, _points(laid)) for card in cards_of(left))

    def rate_discard(self, hand: int, card: str, laid: int) -> float:
        return self.rate(hand ^ BIT[card], [*self.river, BIT[card]], laid)

    def rate(self, hand: int, river: list[int], laid: int) -> float:
        if not self._deck_size:
            return laid - _points(hand)
        undisturbed, gift = self._danger(river)
        if self._is_last_turn:
            return laid - _points(hand) - gift
        return laid + self._holding(hand) + self._prospects(hand, river, undisturbed) - gift

    def _holding(self, hand: int) -> float:
        """Cards in hand may grow into more, unless a rival goes out first."""
        matched = matched_bits(hand)
        kept = HELD_MATCH * _points(matched) + HELD_LOOSE * _points(hand ^ matched)
        room = ROOM_PER_CARD * min(hand.bit_count(), 7)
        return kept + room - LOST_IF_CAUGHT * self._risk * _points(hand)

    def _danger(self, river: list[int]) -> tuple[float, float]:
        """The chance that the next player cannot take the river, and what they stand to gain."""
        undisturbed, gift = 1.0, 0.0
        theirs = self._rival_cards
        for depth, card in enumerate(reversed(river), start=1):
            theirs |= card
            cannot = 1.0
            for pair in _PAIRS[card]:
                needed = pair & ~theirs
                if needed & self._unseen == needed:
                    cannot *= 1 - self._rival_has ** needed.bit_count()
            if cannot < 1:
                prize = GIFT + GIFT_PER_CARD * depth + _points(matched_bits(theirs) | card)
                gift = cannot * gift + (1 - cannot) * prize
                undisturbed *= cannot
        return undisturbed, gift

    def _prospects(self, hand: int, river: list[int], undisturbed: float) -> float:
        """What waits in the river for this hand, and the unseen cards that would help it."""
        pool = reachable = hand
        for card in reversed(river):
            pool |= card
            if matched_bits(pool) & card:
                reachable = pool
        matched = matched_bits(reachable)
        waiting = WAITING_MATCH * _points(matched & ~matched_bits(hand))
        waiting += WAITING_LOOSE_CARD * (reachable & ~hand & ~matched).bit_count()
        hand_outs = _outs(hand) & self._unseen
        river_outs = _outs(pool) & self._unseen & ~hand_outs
        hoped = HAND_OUT * _points(hand_outs) + undisturbed * RIVER_OUT * _points(river_outs)
        return undisturbed * waiting + hoped * min(self._deck_size / 8, 1)


def _outs(cards: int) -> int:
    """The cards that would make a match with two of these."""
    runs = cards >> 4 & cards >> 8 | cards << 4 & cards >> 4 | cards << 4 & cards << 8
    clubs, diamonds, hearts, spades = cards, cards >> 1, cards >> 2, cards >> 3
    pairs = clubs & diamonds | hearts & spades | (clubs | diamonds) & (hearts | spades)
    return runs | (pairs & CLUBS) * 0b1111
