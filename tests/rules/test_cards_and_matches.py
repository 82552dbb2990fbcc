import random
from itertools import combinations, permutations

import pytest

from rupee_ds.rules import cards, matches
from rupee_ds.rules.cards import PACK, RANKS, total_points
from rupee_ds.rules.matches import best_matches, find_matches, is_match, is_run, is_set


def is_plainly_a_match(group):
    places = sorted(RANKS.index(card[:-1]) for card in group)
    one_suit = len({card[-1] for card in group}) == 1
    in_a_row = places == list(range(places[0], places[0] + len(group)))
    return len(group) >= 3 and (len(set(places)) == 1 or (one_suit and in_a_row))


def matches_by_brute_force(hand):
    groups = (g for size in range(3, len(hand) + 1) for g in combinations(hand, size))
    return [group for group in groups if is_plainly_a_match(group)]


def most_points(candidates):
    return max(
        (
            total_points(match) + most_points([m for m in candidates[i:] if not {*m} & {*match}])
            for i, match in enumerate(candidates)
        ),
        default=0,
    )


def crowded_hand(seed):
    rng = random.Random(seed)
    start = 4 * rng.randrange(10)
    near = PACK[start : start + rng.choice([16, 20, 28])]
    return cards.ascending(rng.sample(near, rng.randint(3, 11)))


def test_there_is_one_pack_of_52_with_the_ace_high():
    assert len(set(PACK)) == 52
    assert [cards.value(rank + "H") for rank in RANKS] == list(range(2, 15))
    assert sorted(["AC", "10S", "2S", "10C", "9H"], key=cards.order) == "2S 9H 10C 10S AC".split()


def test_cards_are_worth_5_10_or_15():
    assert [cards.points(rank + "S") for rank in RANKS] == [5] * 8 + [10] * 4 + [15]


@pytest.mark.parametrize(
    "text, card",
    [("10h", "10H"), ("TH", "10H"), ("[AS]", "AS"), ("a♠", "AS"), (" q ♥\ufe0f ", "QH")],
)
def test_a_card_is_read_as_people_type_it(text, card):
    assert cards.parse_card(text) == card
    assert cards.parse_cards(f"2c,{text} 3d4d") == ["2C", card, "3D", "4D"]


@pytest.mark.parametrize("text", ["1H", "11S", "H", "10", "AX", "HA", "1 0"])
def test_other_text_is_not_a_card(text):
    for parse in (cards.parse_card, cards.parse_cards):
        with pytest.raises(cards.NotACard, match="such as 10H"):
            parse(text)


def test_a_seed_gives_the_same_deal_for_ever():
    assert cards.shuffled_pack(1)[:6] == ["5D", "10S", "7C", "4D", "8H", "6S"]
    assert cards.ascending(cards.shuffled_pack(2)) == list(PACK)
    assert cards.shuffled_pack(2) != cards.shuffled_pack(1)


def test_a_set_is_three_or_four_of_a_rank():
    assert [is_set("7C 7D 7H 7S".split()[:size]) for size in range(5)] == [0, 0, 0, 1, 1]
    assert not is_set(["7C", "7D", "8H"]) and not is_set(["7C", "8C", "9C"])


def test_a_run_is_three_to_thirteen_of_a_suit():
    hearts = [rank + "H" for rank in RANKS]
    assert [size for size in range(14) if is_run(hearts[:size])] == list(range(3, 14))
    assert is_run(["QS", "KS", "AS"])
    assert not is_run(["5H", "6H", "7S"]) and not is_run(["7C", "7D", "7H"])


@pytest.mark.parametrize(
    "named, rule",
    [
        ("5H 7H 8H", "no gaps"),
        ("AH 2H 3H", "ace is high"),
        ("KH AH 2H", "ace is high"),
        ("7H 7H 7S", "named twice"),
        ("5H 6H 7H 7H", "named twice"),
        ("7H 7S", "at least three"),
        ("7H 7S 8S", "one rank"),
    ],
)
def test_what_is_not_a_match_breaks_a_named_rule(named, rule):
    assert not is_match(named.split())
    assert rule in matches.why_not_a_match(tuple(named.split()))


def test_the_order_of_naming_does_not_matter():
    for match in (["9D", "10D", "JD", "QD"], ["2C", "2H", "2S"]):
        assert all(is_match(iter(order)) for order in permutations(match))


def test_the_full_pack_holds_329_matches():
    found = find_matches(PACK)
    assert len(set(found)) == len(found) == 329
    assert all(map(is_plainly_a_match, found))


def test_the_best_matches_beat_longest_first():
    assert best_matches("2C 3C 4C 5C 2D 2H".split()) == [("2C", "2D", "2H"), ("3C", "4C", "5C")]


def test_the_searches_agree_with_brute_force_on_small_hands():
    for seed in range(400):
        hand = crowded_hand(seed)
        every = matches_by_brute_force(hand)
        assert sorted(find_matches(hand)) == sorted(every)
        best = best_matches(hand)
        laid = [card for match in best for card in match]
        assert set(best) <= set(every) and len(set(laid)) == len(laid)
        assert total_points(laid) == most_points(every), hand


def test_the_best_matches_use_the_whole_pack_and_keep_a_run_whole():
    assert sorted(card for match in best_matches(PACK) for card in match) == sorted(PACK)
    assert best_matches(PACK[::4]) == [PACK[::4]]
