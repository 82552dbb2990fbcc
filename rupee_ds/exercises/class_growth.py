"""Finds long runs that hold one method of a class to its cost."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product

from ..cases.bench import Mismatch
from ..cases.class_calls import Caller, ClassRecording, Method, MethodCall, Run
from ..cases.class_cases import ClassCases
from ..cases.costs import COST_BUDGET, Cost, sizes
from .class_arguments import kind_of
from .class_interface import Interface, PublicMethod
from .shapes import stride_for

# The orders in which even numbers are added. Each has `n` for how many, and gives `v`.
_ORDERS = (
    "[2 + 2 * (i * {stride} % {n}) for i in range({n})]",
    "range(2, {last} + 1, 2)",
    "range({last}, 0, -2)",
)
# What the measured calls are given: a new least value and the greatest; two that are held; a place.
_ARGUMENTS = ("(1, {last})", "(2, {last})", "({half},)")
_SOURCES = {"int": "v", "any": "v", "str": "'k%05d' % v"}
_MOST_PAIRS = 2
# An order is given up if filling a small object in it takes several times the first order's work.
_TRIAL_SIZE, _MOST_EXTRA_EFFORT = 128, 3


def growth_of(
    method: PublicMethod, cost: Cost, interface: Interface, recording: ClassRecording
) -> list[list[Run]]:
    """A cost holds for the orders in which the model meets it. Sorted input defeats a tree."""
    assert method.exercise
    bench = interface.model.bench
    recording = recording._replace(
        methods={**recording.methods, method.name: Method(method.step, cost=cost)}
    )
    cases = ClassCases(method.step, recording, bench)
    pairs: list[list[Run]] = []
    efforts: list[int] = []
    for order in _ORDERS:
        for run_at in _candidates(method, cost, interface, recording, order):
            if (effort := _effort(cases.caller, run_at(_TRIAL_SIZE))) is None:
                continue  # The class refuses these arguments.
            efforts.append(effort)
            if effort > _MOST_EXTRA_EFFORT * efforts[0]:
                break
            pair = list(map(run_at, sizes(cost)))
            # Only the first order is no extreme, so a model that is slow on it is simply slow.
            if not pairs:
                interface.model.require_pass(partial(cases.check_growth, pair), method.exercise)
            with suppress(Mismatch):
                bench.begin()
                cases.check_growth(pair)
                pairs.append(pair)
            break
    if not pairs:
        raise method.exercise.error(
            "its cost cannot be measured, because no method fills the object from numbers or text "
            "alone. Leave it out of cost=, or measure it in checks=."
        )
    return pairs[:1] + pairs[1:][1 - _MOST_PAIRS :]


def _effort(caller: Caller, run: Run) -> int | None:
    caller.begin()
    effort = 0
    for call in run:
        with suppress(Mismatch):
            caller.attempt(call, COST_BUDGET)
        if caller.bench.outcome.error:
            return None
        effort += caller.bench.outcome.work
    return effort if run else None


def _candidates(
    method: PublicMethod, cost: Cost, interface: Interface, recording: ClassRecording, order: str
) -> Iterator[Callable[[int], Run]]:
    adders = [each for each in [method, *interface.methods] if each.adds]
    for adder, is_roomy, arguments in product(adders[:2], (False, True), _ARGUMENTS):
        yield partial(
            _run,
            method,
            adder,
            interface,
            partial(_construction, interface, recording, is_roomy),
            order,
            None if cost == "amortised constant" else arguments,
        )


def _construction(
    interface: Interface, recording: ClassRecording, is_roomy: bool, size: int
) -> MethodCall:
    """A number is taken for a capacity. Where it needs anything else, a recorded call will do."""
    constructor = interface.constructor
    needed = [each for each in constructor.parameters if is_roomy or not each.is_optional]
    numbers = [p for p in needed if kind_of(p, interface) in ("int", "any") and not p.is_function]
    if any(not each.is_optional for each in needed if each not in numbers):
        recorded = recording.runs[0][0]
        return {key: recorded[key] for key in ("call", "with", "keep") if key in recorded}
    capacities = [str(2 * size + 8 if is_roomy else 8)] * len(numbers)
    return {
        "call": constructor.template(interface.own.name, capacities),
        "keep": interface.variable,
    }


def _run(
    method: PublicMethod,
    adder: PublicMethod,
    interface: Interface,
    construction: Callable[[int], MethodCall],
    order: str,
    arguments: str | None,
    size: int,
) -> Run:
    """Without arguments, the method is called once for each value."""
    figures = {"n": size, "last": 2 * size, "half": size // 2, "stride": stride_for(size)}
    values = order.format(**figures)
    adding, measured = (_call(each, interface) for each in (adder, method))
    if not adding or not measured:
        return []
    run = [construction(size)]
    if arguments or not method.adds:
        run.append({"call": f"[{adding} for v in {values}]"})
    if arguments and not any(not parameter.is_optional for parameter in method.parameters):
        return [*run, {"call": measured}]
    return [*run, {"call": f"[{measured} for v in {(arguments or values).format(**figures)}]"}]


def _call(method: PublicMethod, interface: Interface) -> str:
    """Its call with `v` for each argument, or "" if it takes something else."""
    needed = [parameter for parameter in method.parameters if not parameter.is_optional]
    words = [_SOURCES.get(kind_of(each, interface), "") for each in needed]
    if not all(words) or any(each.is_object or each.is_function for each in needed):
        return ""
    if method.name in ("__setitem__", "__delitem__"):
        return f"{interface.variable}.{method.name}({', '.join(words)})"
    return method.template(
        interface.variable, [f"({word})" if " " in word else word for word in words]
    )
