"""Judges what a call printed, and what it left in its variables."""

from __future__ import annotations

from itertools import combinations
from typing import Any, NoReturn

from .bench import Bench
from .executor import KEPT_OUTPUT
from .objects import holds_described
from .scene import Scene
from .traces import ANYTHING, Accepted, Call
from .values import contrast, identity, in_order_of, same, show
from .watched_chain import Finding, WatchedChain


def printed_lines(text: str) -> list[str]:
    """Nobody can see a space at the end of a line, or a blank line at the end of it all."""
    return [line.rstrip() for line in text[:KEPT_OUTPUT].rstrip().splitlines()]


def check_printed(bench: Bench, text: str) -> None:
    expected, actual = printed_lines(text), printed_lines(bench.outcome.printed)
    if actual != expected:
        wanted, got = contrast("\n".join(expected), "\n".join(actual))
        wanted, got = wanted if expected else "nothing", got if actual else "nothing"
        bench.fail(f"printed {got}, and should print {wanted}", "", wanted, got)


def sharing(chains: list[WatchedChain]) -> tuple[WatchedChain, WatchedChain] | None:
    """Two of the chains that have a node in common."""
    nodes = {chain: set(map(identity, chain.walk()[0])) for chain in chains} if chains[1:] else {}
    return next((pair for pair in combinations(nodes, 2) if nodes[pair[0]] & nodes[pair[1]]), None)


def check_apart(bench: Bench) -> None:
    if pair := sharing(bench.chains):
        clause = f"`{pair[0].name}` and `{pair[1].name}` have nodes in common"
        bench.fail_after(Finding(clause, "shared-nodes"), list(pair))


def check_plain_variables(scene: Scene, call: Call) -> None:
    for name, before in scene.plain.items():
        expected, actual = call.after.get(name, before), scene.objects[name]
        if type(expected) is Accepted:
            expected = ANYTHING if expected.test(actual) else expected.example
        elif call.rules.any_order and name in call.after and type(expected) is list:
            expected = in_order_of(actual, expected)
        if expected is not ANYTHING and not same(actual, expected):
            if holds_described(expected):
                scene.bench.drawn[name] = expected
            fail_on_variable(scene.bench, name, expected, actual)


def fail_on_variable(bench: Bench, name: str, expected: Any, actual: Any) -> NoReturn:
    wanted, got = contrast(expected, actual)
    clause = f"`{name}` is {got}, and should be {wanted}"
    bench.fail_after(Finding(clause, expected=wanted, actual=got))


def values_by_node(scene: Scene) -> dict[int, Any]:
    return {identity(node): node.value for chain in scene.chains.values() for node in chain.nodes}


def check_relinked(scene: Scene, old: dict[int, Any]) -> None:
    """Each old node keeps its value, and only a value that was added has a new one."""
    found = [chain.sound_nodes() for chain in scene.bench.chains]
    if None in found:
        return  # A broken chain is the failure to report.
    nodes = [node for each in found for node in each or ()]
    if any(node.value is not old.get(identity(node), node.value) for node in nodes):
        clause = "the values are no longer in the nodes that held them before"
        scene.bench.fail_after(Finding(clause, "not-relinked"))
    new = [node for node in nodes if identity(node) not in old]
    if len(new) > max(0, len(nodes) - len(old)):
        moved = next((n for n in new if any(same(n.value, v) for v in old.values())), new[0])
        clause = (
            f"{show(moved.value)} is now in a new node. A value that stays should stay in its own "
            "node, with only the links changed"
        )
        scene.bench.fail_after(Finding(clause, "not-relinked"))


def check_stable(scene: Scene, call: Call, result: Any) -> None:
    """The values are known to be equal to those wanted. Their types show which is which."""
    rows: list[tuple[Any, Any]] = [(chain.held(), chain.want) for chain in scene.bench.chains]
    rows += [(scene.objects[name], call.after.get(name)) for name in scene.plain]
    for actual, expected in [(result, call.result), *rows]:
        if type(expected) is list and same(actual, expected):
            if list(map(type, actual)) != list(map(type, expected)):
                wanted, got = contrast(expected, actual)
                problem = f"gives {got}, and should give {wanted}: equal values keep their order"
                scene.bench.fail(problem, "not-stable", wanted, got)
