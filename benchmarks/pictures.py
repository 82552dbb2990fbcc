"""A 52-node chain to SVG, beside lolviz. The target is five times faster.

Run: python -m benchmarks.pictures
"""

from __future__ import annotations

from statistics import median

from rupee_ds import chain, draw

from .lolviz_peer import NODES, lolviz_seconds, median_seconds

ROUNDS = 7


def main() -> None:
    head, short, long = chain(*range(NODES)), chain(1, 2, 3), chain(*range(100_000))
    # The two take turns, so that a change in the machine's load falls on both.
    rounds = [
        (median_seconds(lambda: draw(head).svg), lolviz_seconds(head, 10)) for _ in range(ROUNDS)
    ]
    ours, theirs = (median(times) for times in zip(*rounds, strict=True))
    print(f"{NODES} nodes, Rupee:  {ours * 1000:6.1f} ms")
    print(f"{NODES} nodes, lolviz: {theirs * 1000:6.1f} ms")
    print(f"Rupee is {theirs / ours:.1f} times faster (target: 5)")
    print(f"3 nodes:       {median_seconds(lambda: draw(short).svg) * 1000:7.1f} ms")
    print(f"100,000 nodes: {median_seconds(lambda: draw(long).svg, 3) * 1000:7.1f} ms")


if __name__ == "__main__":
    main()
