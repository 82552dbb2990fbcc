"""Snapshots as box-and-arrow pictures, and the same in words."""

from .pictures import Picture, comparison, draw, picture, series

__all__ = ["Picture", "comparison", "draw", "picture", "series"]
