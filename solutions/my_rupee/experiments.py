"""Tools for measuring what code costs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from .linked_list import LinkedList

T = TypeVar("T")


def growth_ratios(costs: Sequence[float]) -> list[float]:
    """Return a list of each cost divided by the one before it.

    [10, 20, 80] gives [2.0, 4.0], and fewer than two costs give []. Every cost is
    above zero.
    """
    ratios = []
    for index in range(1, len(costs)):
        ratios.append(costs[index] / costs[index - 1])
    return ratios


def name_growth(costs: Sequence[float]) -> str:
    """Name the growth of costs that were measured at doubling sizes.

    Judge by the last ratio: "constant" below 1.5, "linear" from 1.5 to below 3, and
    "quadratic" from 3 up. Raise ValueError if there are fewer than two costs.
    """
    if len(costs) < 2:
        raise ValueError("it takes two costs to see growth")
    ratio = growth_ratios(costs)[-1]
    if ratio < 1.5:
        return "constant"
    if ratio < 3:
        return "linear"
    return "quadratic"


def best_time(action: Callable[[], object], repeats: int, clock: Callable[[], float]) -> float:
    """Call action() repeats times, and return the shortest time that one call took.

    clock() returns the time in seconds, as time.perf_counter does. Raise ValueError
    if repeats is less than 1.
    """
    if repeats < 1:
        raise ValueError("repeats must be at least 1")
    times = []
    for _ in range(repeats):
        started = clock()
        action()
        times.append(clock() - started)
    return min(times)


def neighbours(items: LinkedList[T]) -> list[tuple[T, T]]:
    """Return a list of each value paired with the next one, in linear time.

    The values 1, 2, 3 give [(1, 2), (2, 3)]. Leave items as it is.
    """
    pairs = []
    node = items.head
    while node is not None and node.next is not None:
        pairs.append((node.value, node.next.value))
        node = node.next
    return pairs


def position_counts(orders: Iterable[Sequence[int]], size: int) -> list[list[int]]:
    """Count where each card lands in many shuffles.

    Each order holds the card numbers 0 to size - 1, once each. Return a table of
    size rows, in which table[card][position] is how many of the orders have that
    card at that position.
    """
    table = []
    for _ in range(size):
        table.append([0] * size)
    for order in orders:
        for position, card in enumerate(order):
            table[card][position] += 1
    return table
