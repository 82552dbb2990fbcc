"""Values as JSON can hold them, so that recorded cases travel to a worker and into an edition.

None, booleans, numbers, text and lists stand for themselves. Anything else is a dict with one
key that names its form:

    {"tuple": [1, 2]}, and so for set, frozenset and dict      {"card": "7H"}
    {"library": ["deque", items, maxlen]}, and so for defaultdict, Counter and OrderedDict
    {"named": [class, items]} for a named tuple                {"member": [class, name]} for an Enum
    {"function": source}                                       {"counting": [[start, step, count]]}
    {"linked": [value, [[class, fields], ...]]}, in which {"at": 0} is the first of those objects

A class is named as "Tree" if it is in the step's module, and otherwise as "node:Node".
"""

from __future__ import annotations

import collections
from collections.abc import Callable
from enum import Enum
from typing import Any, NamedTuple

from ..errors import RupeeError
from .objects import MOST_PARTS, described_class, fields_of
from .values import Source, card_name, show

Data = Any
_SIMPLE = frozenset((type(None), bool, int, float, str))
_BUILT_IN = {"tuple": tuple, "set": set, "frozenset": frozenset, "dict": dict}
_FACTORIES = {"list": list, "set": set, "dict": dict, "int": int, "float": float, "str": str}


class NotPlain(RupeeError):
    """The message is the value, in words."""


def _has_no_source(function: Any) -> str:
    raise NotPlain(show(function))


class Encoder(NamedTuple):
    """homes are the modules whose classes need no module in their name."""

    homes: tuple[str | None, ...] = ()
    source_of: Callable[[Any], str] = _has_no_source

    def __call__(self, value: Any) -> Data:
        if type(value) in _SIMPLE:
            return value
        objects: list[Any] = []
        places: dict[int, int] = {}

        def place_of(thing: Any) -> int:
            if id(thing) not in places:
                places[id(thing)] = len(objects)
                objects.append(thing)
            if len(objects) > MOST_PARTS:
                raise NotPlain(f"more than {MOST_PARTS:,} objects")
            return places[id(thing)]

        try:
            data, table = self._encode(value, place_of), []
            for thing in objects:
                fields = (fields_of(thing) or {}).items()
                encoded = {name: self._encode(field, place_of) for name, field in fields}
                table.append([self.class_name(type(thing)), encoded])
        except RecursionError:
            raise NotPlain("a collection that holds itself") from None
        return {"linked": [data, table]} if table else data

    def class_name(self, kind: type) -> str:
        module = kind.__module__.rpartition(".")[2]
        return kind.__qualname__ if module in self.homes else f"{module}:{kind.__qualname__}"

    def _encode(self, value: Any, place_of: Callable[[Any], int]) -> Data:
        kind = type(value)
        if kind in _SIMPLE:
            return value
        if isinstance(value, dict):
            pairs = [[self._encode(part, place_of) for part in pair] for pair in value.items()]
            if kind.__module__ != "collections":
                return {"dict": pairs}
            factory = getattr(getattr(value, "default_factory", None), "__name__", None)
            return {"library": [kind.__name__, pairs, factory]}
        if isinstance(value, (list, tuple, set, frozenset, collections.deque)):
            return self._collection(value, [self._encode(item, place_of) for item in value])
        if name := card_name(value):
            return {"card": name}
        if isinstance(value, Enum):
            return {"member": [self.class_name(kind), value.name]}
        if fields_of(value) is not None and "<locals>" not in kind.__qualname__:
            return {"at": place_of(value)}
        if callable(value):
            return {"function": self.source_of(value)}
        raise NotPlain(show(value))

    def _collection(self, value: Any, items: list[Data]) -> Data:
        if isinstance(value, list):
            return items
        if isinstance(value, collections.deque):
            return {"library": ["deque", items, value.maxlen]}
        if hasattr(value, "_fields"):
            return {"named": [self.class_name(type(value)), items]}
        if isinstance(value, tuple):
            return {"tuple": items}
        return {"set" if isinstance(value, set) else "frozenset": sorted(items, key=repr)}


to_data = Encoder()


class Decoder(NamedTuple):
    """Each call makes new objects, so equal values are distinct wherever Python allows.

    With describes, it makes what a case expects: stand-ins for objects, and plain collections.
    """

    card: Callable[[str], Any]
    find_class: Callable[[str], Any] = described_class
    evaluate: Callable[[str], Any] = Source
    describes: bool = False

    def __call__(self, data: Data, objects: list[Any] | None = None) -> Any:
        kind = type(data)
        if kind is int:
            return data if -5 < data < 256 else int(hex(data), 16)
        if kind is str:
            return data[:1] + data[1:]
        if kind is list:
            return [self(item, objects) for item in data]
        if kind is not dict:
            return data
        ((form, content),) = data.items()
        if form in _BUILT_IN:
            return _BUILT_IN[form](self(content, objects))
        if form == "at":
            return (objects or [])[content]
        if form == "card":
            return self.card(content)
        if form == "linked":
            return self._linked(*content)
        if form == "function":
            return self.evaluate(content)
        if form == "counting":
            return [start + step * n for start, step, count in content for n in range(count)]
        if form == "member":
            return getattr(self.find_class(content[0]), content[1], content[1])
        items = self(content[1], objects)
        if form == "named":
            is_plain = self.describes or self.find_class is described_class
            return tuple(items) if is_plain else self.find_class(content[0])(*items)
        return self._from_library(content[0], items, content[2])

    def _linked(self, data: Data, table: list[Any]) -> Any:
        find = described_class if self.describes else self.find_class
        objects = [object.__new__(find(name)) for name, _ in table]
        for thing, (_, fields) in zip(objects, table, strict=True):
            for name, field in fields.items():
                object.__setattr__(thing, name, self(field, objects))
        return self(data, objects)

    def _from_library(self, name: str, items: list[Any], setting: Any) -> Any:
        if name == "deque":
            return collections.deque(items, setting)
        if self.describes:
            return dict(items)
        if name == "defaultdict":
            return collections.defaultdict(_FACTORIES.get(setting), items)
        return getattr(collections, name)(dict(items))


def form_of(data: Data) -> str:
    """The key that names its form, or "" for a simple value or a list."""
    return str(next(iter(data))) if type(data) is dict else ""


def is_mutable(data: Data) -> bool:
    return type(data) is list or form_of(data) in ("set", "dict", "library", "linked", "counting")


def is_plain_collection(data: Data) -> bool:
    """Whether it is a list, a set or a dict that holds no object of a class of the course's."""
    return is_mutable(data) and form_of(data) != "linked"


def compacted(data: Data) -> Data:
    """A long list of whole numbers that mostly count up or down, in a few figures."""
    if type(data) is not list or len(data) < 20 or any(type(item) is not int for item in data):
        return data
    stretches = [[data[0], 0, 1]]
    for item in data[1:]:
        start, step, count = stretches[-1]
        if count == 1 or item == start + step * count:
            stretches[-1] = [start, (item - start) // count, count + 1]
        else:
            stretches.append([item, 0, 1])
    return {"counting": stretches} if len(stretches) < len(data) // 6 else data
