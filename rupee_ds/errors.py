"""The error that a user can mend."""


class RupeeError(Exception):
    """Bad input or a bad set-up. The message names the cause and needs no traceback."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this line in place of a traceback, and nbval still fails the cell.
        return [str(self)]
