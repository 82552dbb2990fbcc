import shutil

from rupee_ds import edition
from rupee_ds.rules.referee import Move


def solved(folder, module=None, old="", new=""):
    """A folder of the model answers, perhaps with one piece of one module replaced."""
    shutil.copytree(edition.SOLUTIONS / "my_rupee", folder / "my_rupee", dirs_exist_ok=True)
    if module:
        path = folder / "my_rupee" / f"{module}.py"
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")
    return folder


def with_take(folder, *lines):
    """The model answers, with these lines at the start of Bot.take."""
    answer = "return choose_take(view.hand, view.river)"
    return solved(folder, "bot", answer, "\n        ".join([*lines, answer]))


def play_turn(table):
    """Draw and discard the lowest card, and let the bots answer."""
    table.play(Move("draw"))
    table.play(Move("discard", (table.view(table.turn).hand[0],)))
    finish_bots(table)


def finish_bots(table):
    while table.bot_to_move:
        table.play_bot()
