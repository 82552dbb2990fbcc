"""Makes a workspace from this edition's lessons."""

from __future__ import annotations

import os
from pathlib import Path

from .. import edition
from ..checking.source import PACKAGE, read_sources
from ..errors import RupeeError
from . import stubs
from .cells import fill_cells
from .files import cannot_write, files_under, read_if_there, write_atomically
from .folder import Workspace
from .manifest import write_manifest


def workspace_files(solved: bool = False) -> dict[str, bytes]:
    """What a new workspace holds. Code comes from the solutions, whatever lessons/ was used for."""
    files = files_under(edition.LESSONS)
    sources = read_sources(edition.SOLUTIONS) if solved else stubs.stub_sources()
    files.update(stubs.as_files(sources))

    def text_for(step_id: str) -> str:
        return (solved and stubs.model_answer(step_id)) or stubs.starter(step_id)

    for name, data in files.items():
        if name.endswith(".ipynb"):
            files[name] = fill_cells(data, lambda cell: text_for(cell.step_id))
    return files


def create_workspace(folder: str | os.PathLike[str], solved: bool = False) -> Workspace:
    """Fill a folder, or finish filling it. A file that holds something else stops it first."""
    root = Path(folder).expanduser()
    if root.exists() and not root.is_dir():
        raise RupeeError(f"{root} is a file, so it cannot be a workspace.")
    files = workspace_files(solved)
    found = {name: read_if_there(root / name) for name in files}
    if clashes := [name for name in files if found[name] not in (None, files[name])]:
        raise RupeeError(
            f"{root} already holds work ({clashes[0]}), so nothing was changed. Choose another "
            "folder, or use `rupee update` to bring in what it lacks."
        )
    try:
        (root / PACKAGE).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(root, error) from error
    workspace = Workspace(root)
    with workspace.store.locked():
        for name, data in files.items():
            if found[name] is None:
                write_atomically(root / name, data)
        write_manifest(workspace, workspace_files() if solved else files)
    return workspace
