import re

import pytest

from rupee_ds import edition
from rupee_ds.chains import Numbering, snapshot
from rupee_ds.errors import RupeeError
from rupee_ds.rules.referee import IllegalMove, Move
from rupee_ds.table import REFEREE, Seat, Table, choose_code, seats_for
from rupee_ds.table.scores import long_game_winner
from tests.table.helpers import finish_bots, play_turn


def table_of(*players, seed=1, **options):
    return Table(seats_for(players), seed=seed, **options)


def cards_in(thing):
    return set(re.findall(r"\b(?:10|[2-9JQKA])[CDHS]\b", str(thing)))


@pytest.fixture(params=["referee", "mine"])
def code(request):
    return choose_code(request.param, edition.SOLUTIONS)


@pytest.mark.parametrize(
    "seats, cause",
    [
        ([Seat("A")], "2 to 4"),
        ([Seat(name) for name in "ABCDE"], "2 to 4"),
        ([Seat("A"), Seat("A")], "Two players"),
        ([Seat("A"), Seat("\x1b[2J")], "printable"),
        ([Seat("A"), Seat("B", "gredy")], "Did you mean greedy"),
        ([Seat("A"), Seat("B", "mine")], "no my_rupee"),
    ],
)
def test_bad_seats_are_refused_with_the_cause(seats, cause):
    with pytest.raises(RupeeError, match=cause):
        Table(seats)


def test_a_table_without_a_seed_tells_the_one_it_chose():
    table = table_of("N", "S", seed=None)
    assert table_of("N", "S", seed=table.seed).view(0) == table.view(0)
    assert table_of("N", "S", seed=0).view(0) == table_of("N", "S", seed=0).view(0)


def test_no_view_or_log_names_a_hidden_card():
    table = table_of("random", "greedy", "strong")
    seen = set()
    while not table.is_over:
        seen |= set(table.view(None).river) | cards_in(table.view(None).laid)
        for seat in (0, 1, 2, None):
            view = table.view(seat)
            secret = table.hidden_cards(seat) - seen
            assert set(view.unseen) == secret
            assert not secret & cards_in([view._replace(unseen=[]), table.log(seat)])
        table.play_bot()


def test_a_drawn_card_is_named_only_to_its_drawer():
    table = table_of("N", "S")
    before = table.view(0).hand
    table.play(Move("draw"))
    [drawn] = set(table.view(0).hand) - set(before)
    assert table.log(0) == [f"N drew {drawn} from the deck."]
    assert table.log(1) == table.log(None) == ["N drew a card from the deck."]


def test_an_illegal_move_changes_nothing(code):
    table = table_of("N", "S", code=code)
    before = table.view(0)
    for move in Move("discard", (before.hand[0],)), Move("lay", ("XX",)), Move("take_river"):
        with pytest.raises(IllegalMove):
            table.play(move)
    assert table.view(0) == before and not table.can_undo


def test_a_person_cannot_move_for_a_bot():
    with pytest.raises(IllegalMove, match="Greedy bot's turn"):
        table_of("greedy", "N").play(Move("draw"))


def test_undo_goes_back_to_a_persons_decision_and_redo_returns(code):
    table = table_of("greedy", "N", code=code)
    finish_bots(table)
    assert not table.can_undo
    start = table.view(1)
    play_turn(table)
    end = table.view(1)
    table.undo()
    assert table.turn == 1 and table.view(1).has_taken
    table.undo()
    assert table.view(1) == start and not table.can_undo
    table.redo()
    table.redo()
    assert table.view(1) == end and not table.can_redo
    table.undo()
    table.play(Move("discard", (table.view(1).hand[-1],)))
    assert not table.can_redo


def test_the_score_sheet_shows_its_sums(code):
    table = table_of("greedy", "greedy", code=code)
    assert table.sheets == [] and table.winners == []
    finish_bots(table)
    [sheet] = table.sheets
    for line in sheet:
        working, result = line.sum.split(" = ")
        assert eval(working) == int(result) == line.laid_points - line.hand_points
    assert [seat for seat, line in enumerate(sheet) if line.is_winner] == table.winners != []
    with pytest.raises(IllegalMove, match="game is over"):
        table.next_round()


def test_the_long_game_rotates_the_first_seat_and_adds_up_to_500(code):
    table = table_of("greedy", "greedy", "greedy", long_game=True, code=code)
    firsts, hands = [], set()
    while True:
        assert max(table.totals) < 500
        firsts.append(table.turn)
        hands.add(tuple(table.view(table.turn).hand))
        finish_bots(table)
        if table.winners:
            break
        table.next_round()
    assert firsts == [number % 3 for number in range(len(hands))] and len(firsts) > 3
    assert table.totals == [sum(sheet[seat].score for sheet in table.sheets) for seat in range(3)]
    assert table.totals[table.winners[0]] == max(table.totals) >= 500


@pytest.mark.parametrize(
    "totals, winner",
    [([495, 0], None), ([0, 500], 1), ([510, 540], 1), ([520, 520, 0], None), ([505, 505, 510], 2)],
)
def test_the_highest_total_wins_and_a_tie_at_the_top_plays_on(totals, winner):
    assert long_game_winner(totals) == winner


def test_the_xray_holds_the_game_in_sound_chains(code):
    table = table_of("greedy", "greedy", "greedy", long_game=True, code=code)
    finish_bots(table)
    table.next_round()
    for _ in range(10):
        table.play_bot()
    things = table.xray()
    assert snapshot(things)["faults"] == []

    def values(label):
        return [node["value"]["text"] for node in snapshot({"": things[label]})["nodes"]]

    assert all(node["value"]["card"] for node in snapshot({"": things["deck"]})["nodes"])
    assert values("river") == table.view(0).river
    assert len(values("deck")) == table.view(0).deck_size
    assert table.names[table.turn] in values("turns")[0]
    for seat in range(3):
        assert values(table.hand_label(seat)) == table.view(seat).hand


def test_on_the_referee_a_card_keeps_its_node():
    table, numbering = table_of("N", "S", code=REFEREE), Numbering()
    before = snapshot(table.xray(), numbering)["nodes"]
    table.play(Move("draw"))
    after = snapshot(table.xray(), numbering)["nodes"]
    assert len({node["id"] for node in after} - {node["id"] for node in before}) == 1
