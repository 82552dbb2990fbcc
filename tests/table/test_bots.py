import copy
import random

import pytest

from rupee_ds.rules.cards import PACK, ascending, shuffled_pack
from rupee_ds.table import BOTS, Table, seats_for
from rupee_ds.table.bots import turn_moves
from rupee_ds.table.tournament import tournament
from rupee_ds.table.view import WatchedRound
from tests.table.helpers import finish_bots


def view_of(hand, river="2S", theirs="KD 3D 9S 6D JH 4S 8D", laid=()):
    game = WatchedRound("NS", PACK)
    game.hands = [ascending(hand.split()), theirs.split()]
    game.river, game.laid[1] = river.split(), list(laid)
    placed = [*game.hands, game.river, *laid]
    game.deck = [card for card in PACK if not any(card in pile for pile in placed)]
    return game.view(0)


def with_hidden_cards_permuted(game, rng):
    """Deal again every card that the current player has not seen, in the record too."""
    seen = set(game.river)
    for event in game.events:
        seen.update(event.taken, () if event.kind == "draw" else event.cards)
    others = [hand for seat, hand in enumerate(game.hands) if seat != game.seat]
    hidden = [card for pile in [game.deck, *others] for card in pile if card not in seen]
    swap = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
    twin = copy.deepcopy(game)
    twin.deck = [swap[card] for card in game.deck]
    twin.hands = [ascending(swap.get(card, card) for card in hand) for hand in game.hands]
    twin.events = [e._replace(cards=tuple(swap.get(c, c) for c in e.cards)) for e in game.events]
    return twin


@pytest.mark.parametrize("level", BOTS)
def test_moves_do_not_change_when_the_hidden_cards_are_permuted(level):
    differing = 0
    for seed in range(6):
        rng, game = random.Random(seed), WatchedRound("NES"[: 2 + seed % 2], shuffled_pack(seed))
        while not game.is_over:
            twin = with_hidden_cards_permuted(game, rng)
            differing += twin.hands != game.hands
            move = next(turn_moves(BOTS[level](), game))
            assert next(turn_moves(BOTS[level](), twin)) == move
            game.apply(move)
    assert differing > 100


def test_greedy_takes_the_deepest_card_and_lays_the_longest_match():
    greedy = BOTS["greedy"]()
    assert greedy.take(view_of("3C 4C AD AH", "2C 5C AS")) == (0, ("2C", "3C", "4C", "5C"))
    assert greedy.take(view_of("3C 9H")) is None
    assert greedy.lay(view_of("2C 3C 4C 5C 2D 2H")) == [("2C", "3C", "4C", "5C")]
    assert greedy.discard(view_of("KC KH 2H QS")) == "QS"


def test_strong_goes_out_only_when_that_wins():
    strong = BOTS["strong"]()
    assert strong.lay(view_of("2C 3C 4C 9H")) == [("2C", "3C", "4C")]
    assert strong.lay(view_of("2C 3C 4C 9H", theirs="KD 3D", laid=[("AC", "AD", "AH")])) == []


def test_strong_does_not_feed_a_pair_that_it_saw_taken():
    view = view_of("KC 2H 3H 7C 7S", theirs="KD KH 9S 6D JH 4S 8D")
    strong = BOTS["strong"]()
    assert strong.discard(view._replace(known=[[], ["KD", "KH"]])) != "KC"


def test_strong_beats_greedy_three_times_in_four():
    results = tournament("strong", "greedy", deals=75, seed=2)
    assert results.standings[0].name == "strong" and results.standings[0].interval[0] > 0.75
    assert not any(record.forfeit for record in results.rounds)


@pytest.mark.parametrize("seats", [3, 4])
def test_the_bots_play_legally_at_a_larger_table(seats):
    for seed in range(10):
        table = Table(seats_for(["strong", "random", "greedy", "strong"][:seats]), seed=seed)
        finish_bots(table)
        assert table.winners
