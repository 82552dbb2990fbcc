import pytest

from rupee_ds.course import stubs
from tests.course_under_test import COURSE
from tests.notebook.step.samples import APPEND, ENDLESS, RIGHT, TAIL_LEFT_BEHIND, step_cell


def kept(workspace):
    return [version.text for version in workspace.versions(APPEND)]


def edit_module(workspace, old, new):
    path = workspace.module_path(APPEND)
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_the_starter_is_not_begun_and_stops_run_all(run, workspace):
    ran = run(step_cell(stubs.starter(COURSE, APPEND)))
    assert ran.error == ["LinkedList.append is not written yet."]
    assert "to do" in ran.html
    assert ran.buttons == ["Hint", "Borrow"]
    assert kept(workspace) == []


def test_a_wrong_answer_shows_pictures_in_ordinary_output_and_ends_in_one_line(run):
    ran = run(step_cell(TAIL_LEFT_BEHIND))
    assert ran.error == ["LinkedList.append does not pass yet."]
    assert ran.html.count("<svg") == 3
    assert "not yet" in ran.text and "tail" in ran.text
    assert ran.buttons[:4] == ["Hint", "Where?", "Step through it", "Borrow"]


def test_a_right_answer_is_saved_and_says_what_is_next(run, workspace):
    workspace.reset("LinkedList.__contains__")
    ran = run(step_cell(RIGHT))
    assert not ran.error
    assert workspace.step_text(APPEND) == RIGHT
    assert "5 of 6 steps pass. Next: <code>LinkedList.__contains__</code>" in ran.row.note
    ran.press("Model answer")
    assert "node = Node(value)" in ran.row.note


def test_progress_notices_a_step_that_has_been_broken_in_an_editor(run, workspace):
    assert "6 of 6 steps pass" in run(step_cell(RIGHT)).row.note
    edit_module(workspace, "        return False", "        return True")
    assert "Next: <code>LinkedList.__contains__</code>" in run(step_cell(RIGHT)).row.note


def test_running_again_gives_the_same_output_as_strict_nbval_needs(run):
    first, second = run(step_cell(RIGHT)), run(step_cell(RIGHT))
    assert (first.text, first.html) == (second.text, second.html)
    assert first.outputs[-1]["text/plain"] == second.outputs[-1]["text/plain"]


@pytest.mark.parametrize("top", ["# my try\n", "\n\n  # one\n\n# two\n", "  "])
def test_comments_and_blank_lines_may_stand_above_the_magic(run, workspace, top):
    assert not run(top + step_cell(RIGHT)).error
    assert workspace.step_text(APPEND) == RIGHT


@pytest.mark.parametrize(
    "source, cause",
    [
        (step_cell(RIGHT, "LinkedList.apend"), "Did you mean LinkedList.append?"),
        (f"%%step\n{RIGHT}", "takes one step's name"),
        (step_cell(RIGHT, "finished_game"), 'check("finished_game")'),
        (f"import math\n{step_cell(RIGHT)}", "must come first in its cell"),
        (f"%step {APPEND}\n{RIGHT}", "both % signs"),
        (f"%%step {APPEND}", "was not saved"),
        (step_cell(RIGHT.replace("append", "apend")), "was not saved"),
    ],
)
def test_a_cell_that_cannot_be_saved_fails_with_its_cause(run, workspace, source, cause):
    (line,) = run(source).error
    assert cause in line
    assert workspace.is_stub(APPEND)


def test_a_syntax_error_is_placed_by_the_cells_own_line_numbers(run):
    ran = run("# my try\n" + step_cell(RIGHT.replace("is None:", "is None")))
    assert "Line 5 of this cell" in ran.text
    assert ran.buttons == ["Hint", "Reset"]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("while value:\n    value = 0", "after 'while' statement at `while value:`."),
        ("print('a)", "unterminated string literal."),
        ("print([1,\n    2)", "opening parenthesis '[' at `print([1,`."),
    ],
)
def test_a_syntax_error_gives_no_line_number_that_leaves_out_the_magic(run, body, said):
    assert said in run(step_cell(f"def append(self, value):\n    {body}")).text


def test_a_students_text_stays_text(run):
    ran = run(step_cell("def append(self, value):\n    print('<script>$x$</script>')"))
    assert "&lt;script&gt;$x$" in ran.html
    assert "<script>" not in ran.html


def test_an_endless_step_costs_only_its_cell(run):
    assert "never finished" in run(step_cell(ENDLESS)).text
    assert not run(step_cell(RIGHT)).error


def test_a_blocked_step_names_the_step_that_it_waits_for(run, workspace):
    workspace.reset("LinkedList.insert")
    body = (
        "def insert(self, index, value):\n"
        "    if not 0 <= index <= self.size:\n"
        "        raise IndexError\n"
        "    self.append(value)"
    )
    ran = run(step_cell(body, "LinkedList.insert"))
    assert ran.error == ["LinkedList.insert is waiting for LinkedList.append."]


def test_hints_come_one_at_a_time_and_stay_in_view(run):
    ran = run(step_cell(TAIL_LEFT_BEHIND))
    ran.press("Hint")
    assert "Hint 1 of 3" in ran.row.note and "Hint 2" not in ran.row.note
    again = run(step_cell(TAIL_LEFT_BEHIND))
    assert "Hint 1 of 3" in again.row.note
    again.press("Next hint")
    again.press("Next hint")
    assert "Hint 3 of 3" in again.row.note
    assert "Next hint" not in again.buttons


def test_an_instructor_can_take_away_hints_and_answers(run, workspace):
    course = "format = 1\nhints = false\nanswers = []\n"
    (workspace.root / "course.toml").write_text(course, encoding="utf-8")
    ran = run(step_cell(TAIL_LEFT_BEHIND))
    assert not {"Hint", "Borrow"} & set(ran.buttons)
    ran.send("borrow", TAIL_LEFT_BEHIND)
    assert workspace.step_text(APPEND) == TAIL_LEFT_BEHIND
    assert "Model answer" not in run(step_cell(RIGHT)).buttons


def test_the_stepper_opens_on_the_failing_case_and_closes_again(run):
    ran = run(step_cell(TAIL_LEFT_BEHIND))
    ran.press("Step through it")
    assert "fresh" in str(ran.box.children[1].get_state())
    ran.press("Step through it")
    assert len(ran.box.children) == 1


def test_a_borrowed_step_lets_run_all_go_on_until_a_new_attempt(run, workspace):
    typed = TAIL_LEFT_BEHIND + "  # typed, never run"
    assert run(step_cell(TAIL_LEFT_BEHIND)).press("Borrow", typed) is None
    ran = run(step_cell(typed))
    assert not ran.error and "borrowed" in ran.text
    assert run("list(LinkedList([1, 2, 3]))").value == [1, 2, 3]
    assert "passed" in run(step_cell(RIGHT)).html
    assert typed in kept(workspace)


def test_reset_puts_the_cell_right_and_keeps_what_was_typed(run, workspace):
    typed = "def append(self, value):\n    half a thought ("
    starter = run(step_cell(RIGHT)).press("Reset", typed)
    assert starter == stubs.starter(COURSE, APPEND).rstrip()
    ran = run(step_cell(starter))
    assert "to do" in ran.html and "The starter is back" in ran.row.note
    ran.press("Versions")
    assert "half a thought (" in ran.row.note
    assert ran.press("Undo", starter) == typed
    assert run(step_cell(typed)).press("Use the file", typed) == RIGHT


def test_where_the_page_cannot_reach_the_editor_the_text_is_shown_to_copy(run):
    run(step_cell(RIGHT))
    ran = run(step_cell(TAIL_LEFT_BEHIND))
    ran.press("Undo")
    assert "self.tail = fresh" in ran.row.note


def test_a_button_that_cannot_do_its_job_says_why(run, workspace):
    ran = run(step_cell(RIGHT))
    (workspace.root / ".rupee" / "state.json").write_text('{"format": 99}', encoding="utf-8")
    assert ran.press("Reset", RIGHT) is None
    assert "newer" in ran.row.note


@pytest.mark.parametrize("choice", ["Use this cell", "Use the file"])
def test_a_conflict_shows_only_the_question_and_loses_neither(run, workspace, choice):
    run(step_cell(RIGHT))
    edit_module(workspace, "fresh", "newest")
    in_file = RIGHT.replace("fresh", "newest")
    ran = run(step_cell(TAIL_LEFT_BEHIND))
    assert f"This cell:\n{TAIL_LEFT_BEHIND}" in ran.text
    assert f"my_rupee/linked_list.py:\n{in_file}" in ran.text
    assert ran.error == [f"Which version of {APPEND} do you want: the cell's or the file's?"]
    assert ran.buttons == ["Use this cell", "Use the file"]
    assert len(ran.outputs) == 2 and 'class="rupee-panel rupee-result' not in ran.html

    chosen = TAIL_LEFT_BEHIND if choice == "Use this cell" else in_file
    in_cell = ran.press(choice, TAIL_LEFT_BEHIND) or TAIL_LEFT_BEHIND
    assert in_cell == chosen == workspace.step_text(APPEND)
    assert "which version" not in run(step_cell(chosen)).text
    assert {TAIL_LEFT_BEHIND, in_file} <= set(kept(workspace))


def test_a_starter_cell_checks_and_shows_the_files_version(run):
    step_id = "LinkedList.prepend"
    ran = run(step_cell(stubs.starter(COURSE, step_id), step_id))
    assert not ran.error
    assert "self.head = Node(value, self.head)" in ran.text
    assert ran.replacement == step_cell(stubs.model_answer(COURSE, step_id), step_id)
    assert COURSE.step(step_id).hints[0] not in ran.row.note


def test_only_a_cells_own_old_buttons_are_closed(run):
    first, other = run(step_cell(RIGHT), "a").row, run(step_cell(RIGHT), "b").row
    run(step_cell(RIGHT), "a")
    assert first.comm is None and other.comm is not None


def test_three_equal_pictures_are_shown_as_one(run, workspace):
    workspace.reset("chain_length")
    ran = run(step_cell("def chain_length(node):\n    return 0", "chain_length"))
    assert ran.html.count("<svg") == 1
    assert "The example" in ran.html and "Expected" not in ran.html


def test_a_cell_that_needs_no_check_starts_no_worker(run, monkeypatch):
    assert not run(step_cell(RIGHT)).error
    monkeypatch.delattr("rupee_ds.checking.step_runs.Worker.connection")
    assert not run(step_cell(RIGHT)).error
    assert "was not saved" in run(step_cell("def append(self, value:")).error[0]
