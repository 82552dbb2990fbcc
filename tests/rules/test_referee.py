import copy
import random

import pytest

from rupee_ds.rules.cards import PACK, ascending, shuffled_pack
from rupee_ds.rules.matches import find_matches
from rupee_ds.rules.referee import IllegalMove, Move, Referee


def position(hand, river="2S", deck="3S 9S", other="KD 3D", taken=False):
    game = Referee("NS", PACK)
    game.hands = [ascending(hand.split()), ascending(other.split())]
    game.river, game.deck, game.has_taken = river.split(), deck.split(), taken
    return game


def assert_refused(game, move, rule):
    before = copy.deepcopy(vars(game))
    with pytest.raises(IllegalMove, match=rule):
        game.apply(move)
    assert vars(game) == before


def cards(text):
    return tuple(text.split())


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_seven_cards_each_one_at_a_time_and_then_the_river(seats):
    game = Referee("NESW"[:seats], PACK)
    assert game.hands == [[PACK[s + seats * n] for n in range(7)] for s in range(seats)]
    assert game.river + game.deck == list(PACK[7 * seats :]) and len(game.river) == 1
    assert (game.seat, game.has_taken) == (0, False)


@pytest.mark.parametrize(
    "names, deck", [("N", PACK), ("ABCDE", PACK), ("NS", PACK[:14]), ("NS", PACK * 2)]
)
def test_a_round_needs_two_to_four_players_and_a_proper_deck(names, deck):
    with pytest.raises(ValueError):
        Referee(names, deck)


def test_the_first_seat_can_rotate():
    game = Referee("NES", PACK, first=1)
    assert game.seat == 1 and [hand[0] for hand in game.hands] == [PACK[2], PACK[0], PACK[1]]


def test_a_turn_is_take_once_lay_any_number_and_discard_to_the_front():
    game = position("4H 5H 6H 8C 8D 8S JC")
    assert_refused(game, Move("lay", cards("4H 5H 6H")), "begins with taking")
    assert_refused(game, Move("discard", cards("JC")), "begins with taking")
    assert game.draw() == "3S"
    assert_refused(game, Move("draw"), "only once")
    assert_refused(game, Move("take_river", cards("2S"), 0), "only once")
    game.lay(cards("6H 4H 5H"))
    game.lay(cards("8C 8D 8S"))
    assert_refused(game, Move("discard", cards("3S JC")), "exactly one")
    assert_refused(game, Move("discard", cards("KD")), "not in your hand")
    game.discard("JC")
    assert game.laid[0] == [cards("4H 5H 6H"), cards("8C 8D 8S")]
    assert (game.river, game.seat, game.has_taken) == (["2S", "JC"], 1, False)


def test_the_deck_may_be_chosen_when_the_river_offers_something_and_nothing_need_be_laid():
    game = position("2C 2D 2H 9H")
    assert game.river_options() == [0]
    game.draw()
    assert game.river_options() == []
    game.discard("9H")
    assert game.laid == [[], []]


def test_nobody_adds_to_a_laid_match():
    game = position("4H 5H 6H 7H JC", taken=True)
    game.lay(cards("4H 5H 6H"))
    assert_refused(game, Move("lay", cards("7H")), "at least three")
    assert_refused(game, Move("lay", cards("4H 5H 6H 7H")), "4H is not in your hand")


def test_the_river_example():
    game = position("AS 9C", river="7H AC 4D AD")
    aces = cards("AC AD AS")
    assert game.river_options() == [1]
    assert_refused(game, Move("take_river", aces, 0), "holds 7H")
    assert_refused(game, Move("take_river", aces, 3), "AC is not in")
    assert_refused(game, Move("take_river", cards("AD AS"), 3), "at least three")
    for outside in (-1, 4):
        assert_refused(game, Move("take_river", aces, outside), "no position")
    game.take_river(1, aces)
    assert (game.hands[0], game.river, game.laid[0]) == (["4D", "9C"], ["7H"], [aces])


def test_the_front_card_alone_needs_a_match_too():
    game = position("5H 6H JC QS", river="9C 7H")
    assert_refused(game, Move("take_river", (), 1), "must at once lay")
    game.take_river(1, cards("5H 6H 7H"))
    assert game.river == ["9C"]


def test_a_match_may_come_wholly_from_the_river():
    assert position("JC", river="5H 7H 6H").river_options() == [0]


def test_the_round_ends_when_a_hand_is_emptied_by_laying():
    game = position("4H 5H 6H", taken=True)
    game.lay(cards("4H 5H 6H"))
    assert game.is_over and game.legal_moves() == []
    assert_refused(game, Move("discard", cards("4H")), "over")


def test_the_round_ends_when_a_hand_is_emptied_by_discarding():
    game = position("4H", taken=True)
    game.discard("4H")
    assert game.is_over and game.seat == 1
    assert_refused(game, Move("draw"), "over")


def test_the_last_card_of_the_deck_gets_its_turn_and_the_river_is_not_reshuffled():
    game = position("4H 9C", deck="3S", other="2C 2D")
    game.draw()
    assert not game.is_over
    game.discard("9C")
    assert game.is_over and game.deck == [] and game.river_options() == []
    assert_refused(game, Move("take_river", cards("2C 2D 2S"), 0), "over")


def test_the_score_is_laid_minus_held_and_going_out_need_not_win():
    game = position("2C 3C 4C", other="KD 3D", taken=True)
    game.laid[1] = [cards("AC AD AH")]
    game.lay(cards("2C 3C 4C"))
    assert (game.scores(), game.winners()) == ([15, 30], [1])


def test_equal_scores_share_the_win():
    assert position("AS", other="KD 3D").winners() == [0, 1]


def test_random_rounds_keep_all_52_cards_and_end_within_54_turns():
    for seed in range(100):
        rng, game, turns = random.Random(seed), Referee("NS", shuffled_pack(seed)), 0
        while not game.is_over:
            if not game.has_taken:
                turns += 1
                hand, river = game.hands[game.seat], game.river
                assert game.river_options() == [
                    place
                    for place, card in enumerate(river)
                    if any(card in match for match in find_matches(hand + river[place:]))
                ]
            game.apply(rng.choice(game.legal_moves()))
            piles = [game.deck, game.river, *game.hands, *game.laid[0], *game.laid[1]]
            assert ascending(card for pile in piles for card in pile) == list(PACK)
        assert turns <= 54
