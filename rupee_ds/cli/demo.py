"""rupee demo: open the classroom demos."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..errors import RupeeError

DEFAULT_PORT = 8866


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dir", type=Path, help="run this workspace's code in place of the model answers"
    )
    parser.add_argument(
        "--port",
        type=int,
        default=DEFAULT_PORT,
        help=f"the port to try first (default {DEFAULT_PORT})",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(args: argparse.Namespace) -> int:
    if not 1 <= args.port <= 65535:
        raise RupeeError(f"--port takes a number from 1 to 65535, not {args.port}")
    if args.dir is not None and not (args.dir / "my_rupee").is_dir():
        raise RupeeError(f"{args.dir} is not a workspace: it has no my_rupee folder")
    # Voilà takes seconds to import, which --help and a wrong call need not wait for.
    from ..notebook.demos.server import serve

    serve(args.dir.resolve() if args.dir else None, args.port, open_browser=not args.no_browser)
    return 0
