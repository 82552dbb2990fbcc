"""Look inside an object without running any of its code."""

from __future__ import annotations

from types import GetSetDescriptorType, MemberDescriptorType, ModuleType
from typing import Any, NamedTuple

NEXT_NAMES = ("next", "nxt", "nextnode", "nextitem", "nextval", "nextptr", "link", "succ", "rest")
PREV_NAMES = ("prev", "previous", "prv", "prevnode", "previousnode", "pred")
VALUE_NAMES = ("value", "data", "item", "val", "element", "elem", "card", "cargo", "key")
FIRST_NAMES = ("head", "top", "front", "first", "headnode", "topnode", "firstnode", "start")
LAST_NAMES = ("tail", "back", "rear", "last", "tailnode", "lastnode", "end", "bottom", "trailer")
SIZE_NAMES = ("size", "length", "count", "len", "n", "numitems")

# Going through type's own descriptors passes by a metaclass.
_bases_of = type.__dict__["__mro__"].__get__
_namespace_of = type.__dict__["__dict__"].__get__
_name_of = type.__dict__["__name__"].__get__


class NodeFields(NamedTuple):
    """What a node calls its attributes. It may lack any of them."""

    value: str | None
    next: str | None
    prev: str | None


class _Storage(NamedTuple):
    dictionary: Any
    slots: dict[str, Any]
    # Links that the class body sets, as in `next = None`.
    defaults: dict[str, None]


def type_name(thing: object) -> str:
    return str(_name_of(type(thing)))


def class_attribute(thing: object, name: str) -> object:
    for base in _bases_of(type(thing)):
        if name in _namespace_of(base):
            return _namespace_of(base)[name]
    return None


def plain_name(name: str) -> str:
    """next, _next, _Node__next and Next are all "next"."""
    return name.rstrip("_").rpartition("__")[2].replace("_", "").lower()


def pick(attributes: dict[str, object], wanted: tuple[str, ...]) -> str | None:
    """The attribute whose plain name comes first in wanted."""
    names = {plain_name(name): name for name in attributes}
    return next((names[name] for name in wanted if name in names), None)


class Inspector:
    """Remembers what it learns of each class, so use a new one for each snapshot."""

    def __init__(self) -> None:
        self._storage: dict[int, _Storage] = {}
        self._fields: dict[tuple[object, ...], NodeFields | None] = {}

    def attributes(self, thing: object) -> dict[str, object]:
        kind = type(thing)
        if id(kind) not in self._storage:
            self._storage[id(kind)] = _find_storage(kind)
        dictionary, slots, defaults = self._storage[id(kind)]
        found: dict[str, object] = dict(defaults)
        for name, slot in slots.items():
            try:
                found[name] = slot.__get__(thing)
            except AttributeError:
                continue
        if dictionary is not None:
            for name, value in dict.items(dictionary.__get__(thing)):
                if type(name) is str and not name.startswith("__"):
                    found[name] = value
        return found

    def node_fields(self, thing: object, attributes: dict[str, object]) -> NodeFields | None:
        """None if the thing is not a node."""
        key = (id(type(thing)), *attributes)
        if key not in self._fields:
            self._fields[key] = _find_fields(thing, attributes)
        return self._fields[key]

    def is_node(self, thing: object) -> bool:
        return self.node_fields(thing, self.attributes(thing)) is not None


def _find_storage(kind: type) -> _Storage:
    dictionary = None
    slots: dict[str, Any] = {}
    defaults: dict[str, None] = {}
    if issubclass(kind, (type, ModuleType)):
        return _Storage(None, slots, defaults)
    for base in reversed(_bases_of(kind)):
        namespace = _namespace_of(base)
        for name, member in namespace.items():
            if name == "__dict__" and type(member) in (GetSetDescriptorType, MemberDescriptorType):
                dictionary = member
            elif type(member) is MemberDescriptorType and "__slots__" in namespace:
                slots[name] = member
            elif member is None and plain_name(name) in NEXT_NAMES + PREV_NAMES + FIRST_NAMES:
                defaults[name] = None
    return _Storage(dictionary, slots, defaults)


def _find_fields(thing: object, attributes: dict[str, object]) -> NodeFields | None:
    forward, backward = pick(attributes, NEXT_NAMES), pick(attributes, PREV_NAMES)
    value = pick(attributes, VALUE_NAMES)
    named_node = type_name(thing).endswith("Node")
    # A list with a stray `self.next = ...` is still a list.
    if not named_node and (forward is None or (pick(attributes, FIRST_NAMES) and not value)):
        return None
    others = (name for name in attributes if name not in (forward, backward))
    return NodeFields(value or next(others, None), forward, backward)
