"""Finds what a class's model does to the lists, sets and dicts that its methods are given."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..cases.class_calls import as_text
from ..cases.objects import shares_parts
from ..cases.plain_data import Data, Encoder, NotPlain, is_plain_collection
from .class_interface import PublicMethod
from .describing import Unsaid, asks_any_order


class Passed(NamedTuple):
    """One argument of one call, once that call has ended."""

    name: str
    place: int
    before: Data
    after: Data
    # Whether the model now holds the argument or a part of it, and whether it has made its like.
    is_kept: bool
    is_copied: bool


def passed_collections(
    given: dict[str, Data],
    arguments: Sequence[Any],
    holders: list[Any],
    earlier: str,
    encode: Encoder,
) -> Iterator[Passed]:
    """holders are the run's objects and the call's result. earlier is the run's last state."""
    for place, (name, before) in enumerate(given.items()):
        if is_plain_collection(before):
            try:
                after, held = encode(arguments[place]), as_text(encode(holders))
            except NotPlain:
                continue
            text = as_text(before)
            is_copied = len(arguments[place]) > 1 and held.count(text) > earlier.count(text)
            yield Passed(
                name, place, before, after, shares_parts(arguments[place], holders), is_copied
            )


class ArgumentDemands:
    """What is left in an argument that the model keeps is an accident, and is not judged."""

    def __init__(self, method: PublicMethod, passed: Sequence[Passed]) -> None:
        self.changed = {each.name for each in passed if each.after != each.before}
        free = {*method.declared.may_change, *(each.name for each in passed if each.is_kept)}
        if method.declared.accept or asks_any_order(method.docstring):
            free |= self.changed
        self.judged = {each.name for each in passed} - free if method.exercise else set()
        self.copied = {each.name for each in passed if each.is_copied} - self.changed

    def stored(self, passed: Sequence[Passed]) -> dict[str, list[Data]]:
        """As a call's "leaves"."""
        return {
            each.name: [each.place, each.after, each.name in self.copied]
            for each in passed
            if each.name in self.judged
        }

    def add_rules(self, rules: Unsaid) -> None:
        for name in sorted(self.judged):
            if name in self.changed:
                rules.add_in_place(name)
            else:
                rules.add_unchanged(name, f"leave {name} as it is")
            if name in self.copied:
                rules.add(f"Keep a copy of {name}, and not {name} itself.")
