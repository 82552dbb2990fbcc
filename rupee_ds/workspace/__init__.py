"""A student's folder: create it, save a step, keep its history, update it and hand it in."""

from .creating import create_workspace
from .folder import Outcome, Workspace

__all__ = ["Outcome", "Workspace", "create_workspace"]
