"""Tells students what an exercise's checks ask, where its docstring does not."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from ..cases.effects import printed_lines
from ..cases.plain_data import Data, Decoder, is_mutable
from ..cases.recorded import FunctionRecording
from ..cases.recorded_calls import is_ring
from ..cases.shipped import OwnCheck
from ..cases.values import show
from ..chains.kinds import BARE_CHAIN
from .annotations import Card
from .demands import Demands
from .inputs import size_of
from .observing import Observation, Returned
from .reading import Exercise

# An example with fewer values than this shows too little.
_TELLING_SIZE = 4
_EXACT_COSTS = ("constant", "amortised constant")


def asks_any_order(docstring: str) -> bool:
    """Not where the words are about the input: "They come in any order; return them sorted."."""
    clauses = re.split(r"[.;]", " ".join(docstring.lower().split()))
    of_result = [clause for clause in clauses if re.search(r"\b(return|yield|result)", clause)]
    if any("any order" in clause for clause in of_result):
        return True
    is_ordered = any(re.search(r"order|sorted|ascending|descending", each) for each in of_result)
    return not is_ordered and any("any order" in clause for clause in clauses)


class Unsaid(list[str]):
    """Sentences for a stub's docstring. Its wording decides only what need not be said again."""

    def __init__(self, docstring: str) -> None:
        super().__init__()
        self.docstring = " ".join(docstring.split())

    def add(self, sentence: str, said_by: str = "") -> None:
        if not re.search(said_by or re.escape(sentence), self.docstring, re.IGNORECASE):
            self.append(sentence)

    def add_refusals(self, calls: Mapping[str, str]) -> None:
        """calls has one that raises it for each error's name."""
        for path, call in sorted(calls.items()):
            name = re.split(r"[:.]", path)[-1]
            self.add(f"{call} raises {name}.", name)

    def add_options(self, exercise: Exercise, cost: str | None, checks: Sequence[OwnCheck]) -> None:
        declared = exercise.declared
        if declared.recursive:
            self.add("Use recursion.", r"\b(use|by) recursion|recursively")
        if declared.forbid:
            self.add(f"Do not use {' or '.join(sorted(declared.forbid))}.")
        if cost:
            self.add(
                f"Take {'' if cost in _EXACT_COSTS else 'at most '}{cost} time.", f"{cost} time"
            )
        for check in checks:
            self.add(check.message)

    def add_invariant(self, invariant: OwnCheck | None) -> None:
        if invariant:
            self.add(f"Use the fields that __init__ makes, and keep this true: {invariant.message}")

    def add_in_place(self, name: str) -> None:
        self.add(f"Change {name} in place: do not work on a copy.", "in place")

    def add_unchanged(self, name: str, said_by: str) -> None:
        self.add(f"Leave {name} unchanged.", said_by)

    def add_newness(self, is_new: str) -> None:
        if is_new == "whole":
            self.add("The result must be new, and share no part with anything else.")
        elif is_new:
            self.add("Return a new object each time.", r"\b(new|copy)\b")


def function_rules(
    exercise: Exercise, recording: FunctionRecording, demands: Demands, is_sorted: bool
) -> Iterator[str]:
    rules = Unsaid(exercise.answer.docstring)
    if is_sorted:
        rules.add("The input is sorted.", r"\bsorted\b|in order|ascending")
    bare = [name for name, kind in demands.kinds.items() if kind == BARE_CHAIN.name]
    if not demands.changed and any(is_ring(s.given.get(n)) for s in demands.seen for n in bare):
        rules.add("The chain may have a cycle.", r"cycle|\bring\b|for ever|circular")
    rules.add_refusals({seen.refusal: seen.call for seen in reversed(demands.seen) if seen.refusal})
    _add_changes(rules, demands)
    rules.add_newness(recording.is_new)
    printing = [seen for seen in demands.seen if seen.outcome.printed.strip()]
    if telling := _most_telling(printing):
        rules.add(f"Print nothing else: {telling.call} {printed(telling.outcome.printed)}.")
    if recording.relinks:
        rules.add("Relink the nodes: leave each value in the node that it is in.", "relink")
    if any("ties" in call for call in recording.calls):
        rules.add("Equal values keep their order.", "stable|keep their order")
    for name in sorted({call["once"] for call in recording.calls if "once" in call}):
        rules.add(f"{name} may be an iterator, which can be looped over only once.", "any iterable")
    if recording.lazy:
        rules.add("Be lazy: work each item out only when it is asked for.", r"\blaz(y|ily)\b")
    rules.add_invariant(recording.invariant)
    rules.add_options(exercise, recording.cost, recording.checks)
    return iter(rules)


def _add_changes(rules: Unsaid, demands: Demands) -> None:
    finished = [seen for seen in demands.seen if not seen.refusal]
    for name in sorted(demands.changed - demands.free):
        if all(seen.after.get(name, seen.given.get(name)) == [] for seen in finished):
            rules.add(f"Leave {name} empty.", r"\bempt")
        elif name != "self" and demands.returns:
            rules.add_in_place(name)
    makes_chain = not (demands.returns_place and demands.returns_argument)
    for name in sorted(demands.kinds.keys() - demands.changed - demands.free):
        can_change = any(is_mutable(seen.given.get(name)) for seen in demands.seen)
        # That a method which only answers a question changes nothing goes without saying.
        if can_change and (makes_chain or name != "self"):
            rules.add_unchanged(name, "change|as it (is|was)")


def printed(text: str) -> str:
    lines = printed_lines(text)
    shown = ", then ".join(map(show, lines[:6])) + ", and so on" * (len(lines) > 6)
    return f"prints {shown}" + ", each on a line of its own" * (len(lines) > 1)


def _most_telling(usual: Sequence[Observation]) -> Observation | None:
    full = [s for s in usual if [] not in s.given.values() and size_of(s.given) >= _TELLING_SIZE]
    if not full and all(size_of(seen.given) == 0 for seen in usual):
        full = list(usual[_TELLING_SIZE:])
    found = full or usual[::-1]
    return next((seen for seen in found if seen.result), found[0] if found else None)


def example(usual: Sequence[Observation], demands: Demands, *, is_one_of_several: bool) -> str:
    """The first call that is large enough to show what the step does, as a sentence."""
    changes = demands.changed - demands.free
    seen = _most_telling([s for s in usual if not s.refusal and (s.after or not changes)])
    if not seen:
        return ""
    verb = "may return" if is_one_of_several else "returns"
    effects = [f"{verb} {described(seen.result)}"] if demands.returns else []
    if isinstance(seen.result, Returned) and seen.result.place and demands.returns_place:
        effects = [f"{verb} the node at index {seen.result.place[1]}"]
    effects += [printed(seen.outcome.printed)] if seen.outcome.printed.strip() else []
    for name in (name for name in seen.after if name in changes):
        effects.append(f"leaves `{seen.variables[name]}` holding {described(seen.after[name])}")
    return f"{seen.call} {' and '.join(effects)}." if effects else ""


def described(result: Data) -> str:
    if type(result) is tuple:
        return f"a tuple of {' and '.join(map(described, result))}"
    if not isinstance(result, Returned):
        return show(Decoder(Card, describes=True)(result))
    if result.kind == BARE_CHAIN.name:
        return f"the first node of {described(result.values)}"
    return f"a {result.kind} that holds {described(result.values)}"
