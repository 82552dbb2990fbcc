"""What rewritten code calls in place of each call and operator that may be a built-in's."""

from __future__ import annotations

import operator
import sys
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import compress, count
from types import FrameType, GeneratorType
from typing import Any, NamedTuple, Protocol

from . import prices
from .naming import is_bound, library_name
from .prices import COLLECTIONS, Ended, Price, size_of

_SEARCHED_IN_ORDER: tuple[type, ...] = (list, tuple, deque, type({}.values()))
_ONE_VISIT = Price(visited=1)
_MOST_REPEATED_ITEMS = 50_000_000


class ForbiddenUse(NamedTuple):
    # The name that was forbidden, and the usual name of what was used.
    name: str
    used: str
    file: str
    line: int


class BuiltinWork(NamedTuple):
    """What built-ins have done in one run. Price explains the first two."""

    visited: int = 0
    moved: int = 0
    longest_sort: int = 0
    forbidden_use: ForbiddenUse | None = None

    @property
    def items(self) -> int:
        return self.visited + self.moved


class Ban(NamedTuple):
    names: frozenset[str] = frozenset()
    # Whether the code that is running in this frame may use them after all.
    is_exempt: Callable[[FrameType], bool] = lambda frame: False
    covers_printing: bool = False


class Account(Protocol):
    builtin_work: BuiltinWork
    ban: Ban

    def spend(self, work: int) -> None: ...


class BuiltinHooks:
    def __init__(self, account: Account) -> None:
        self.account = account

    def by_name(self) -> dict[str, Any]:
        names = "callee consumer operate contains subscripted unpacked delegated shown made".split()
        return {f"__rupee_{name}__": getattr(self, name) for name in names}

    def callee(self, function: Any) -> Any:
        """What to call in function's place. Unless it has a price, that is function itself."""
        if type(function) is partial:
            return partial(self.callee(function.func), *function.args, **function.keywords)
        if type(function) is operator.methodcaller:
            return lambda target: function(_Methods(self, target))
        name = library_name(function)
        if name is None:
            return function
        if banned := name.every & self.account.ban.names:
            self._note_use(min(banned), name.usual)
        if name.usual in prices.COUNTED:
            return partial(self._call, name.usual, function)
        return function

    def consumer(self, function: Any) -> Any:
        """As callee, for a call on a generator expression alone, which counts its own items.

        A recursion through `sum` then has no frame of ours at each level. A browser has no room.
        """
        priced = self.callee(function)
        return (
            function
            if any(function is each for each in (sum, max, min, any, all, list))
            else priced
        )

    def operate(self, name: str, *operands: Any) -> Any:
        """name is that of a function in the operator module."""
        function = getattr(operator, name)
        if issubclass(type(operands[0]), COLLECTIONS) or type(operands[1]) in COLLECTIONS:
            if name in ("mul", "imul"):
                _refuse_huge_repeat(*operands)
            return self._priced(f"operator.{name}", function, (), operands, {})
        return function(*operands)

    def contains(self, value: Any, values: Any) -> Any:
        kind = type(values)
        if kind is str and type(value) is str:
            place = values.find(value)
            self._charge(Price(visited=len(values) if place < 0 else place + len(value)))
            return place >= 0
        search = getattr(kind, "__contains__", None)
        is_in_order = kind in _SEARCHED_IN_ORDER or search is list.__contains__
        if is_in_order or (search is None and _is_library_iterator(values)):
            turns = count(1)
            try:
                return value in compress(values, turns)
            finally:
                self._charge(Price(visited=next(turns) - 1))
        return value in values

    def subscripted(self, values: Any) -> Any:
        """For a slice, or for `del`."""
        return _Subscripted(self, values) if issubclass(type(values), prices.SEQUENCES) else values

    def unpacked(self, values: Any) -> Any:
        """For what is about to be gone through in full, as by `*values`."""
        if size := size_of(values):
            self._charge(Price(moved=size))
        elif type(values) is range:
            self._taken("list", values)
        return values

    def delegated(self, values: Any) -> Any:
        """For `yield from`."""
        is_collection = type(values) in COLLECTIONS or type(values) is range
        return self._counted(values) if is_collection else values

    def shown(self, value: Any) -> Any:
        """For a value in an f-string."""
        if type(value) is not str:
            self._charge(Price(visited=size_of(value)))
        return value

    def made(self, collection: Any) -> Any:
        """For a list, set or dict that is written with brackets."""
        name = type(collection).__name__
        if name in self.account.ban.names:
            self._note_use(name, name)
        return collection

    def _call(self, name: str, function: Any, /, *given: Any, **keywords: Any) -> Any:
        own = (function.__self__,) if is_bound(function) else ()
        arguments = list(given)
        if "key" in keywords and name != "dict":
            keywords["key"] = self.callee(keywords["key"])
        if (place := prices.CALLS_ARGUMENT.get(name, len(given))) < len(given):
            arguments[place] = self.callee(given[place])
        if name in prices.LAZY:
            return self._lazy(name, function, arguments, keywords)
        if name in prices.SEARCHES and len(own) + len(given) == 2:
            return self.contains(*reversed((*own, *given)))
        if name in prices.REMOVES and len(own) + len(given) == 2:
            self._charge_removal(*own, *given)
        place = prices.TAKES_ITEMS.get(name, -1) - len(own)
        compares_arguments = name in ("min", "max") and len(given) > 1
        if 0 <= place < len(given) and not compares_arguments:
            arguments[place] = self._taken(name, given[place])
        elif name == "sorted" and given and type(given[0]) is range:
            self._taken(name, given[0])
        if name in prices.PRICES:
            return self._priced(name, function, own, tuple(arguments), keywords)
        return function(*arguments, **keywords)

    def _priced(
        self,
        name: str,
        function: Any,
        own: tuple[Any, ...],
        given: tuple[Any, ...],
        keywords: dict[str, Any],
    ) -> Any:
        arguments, result = own + given, None
        size = size_of(arguments[0]) if arguments else 0
        try:
            result = function(*given, **keywords)
            return result
        finally:
            try:
                self._charge(prices.PRICES[name](Ended(arguments, size, result)))
            except (TypeError, ValueError, IndexError):
                pass  # The built-in has refused these arguments in its own words.

    def _taken(self, name: str, values: Any) -> Any:
        if type(values) is range and name not in prices.STOPS_EARLY:
            # A range can be too long to wait for, so it is paid for first, out of the budget.
            self.account.spend(max(0, (values.stop - values.start) // values.step))
            return values
        size = size_of(values)
        if size and name not in prices.STOPS_EARLY:
            self._charge(Price(moved=size) if name in prices.COPIES else Price(visited=size))
            return values
        has_items = size or type(values) not in COLLECTIONS
        return self._counted(values) if has_items and _is_library_iterable(values) else values

    def _lazy(
        self, name: str, function: Any, arguments: list[Any], keywords: dict[str, Any]
    ) -> Any:
        if name not in ("iter", "reversed"):
            counted = [self._counted(a) if type(a) in COLLECTIONS else a for a in arguments]
            return function(*counted, **keywords)
        made = function(*arguments, **keywords)
        return self._counted(made) if type(arguments[0]) in COLLECTIONS else made

    def _counted(self, values: Any) -> Iterator[Any]:
        return map(self._visit, values)

    def _visit(self, item: Any) -> Any:
        self._charge(_ONE_VISIT)
        return item

    def _charge_removal(self, values: Any, value: Any) -> None:
        place = prices.place_of(value, values)
        self._charge(Price(place, 0 if type(values) is deque else size_of(values) - place))

    def _charge(self, price: Price) -> None:
        visited, moved, longest_sort, use = self.account.builtin_work
        self.account.builtin_work = BuiltinWork(
            visited + price.visited, moved + price.moved, max(longest_sort, price.sorted), use
        )

    def _note_use(self, name: str, used: str) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and "__rupee_steps__" not in frame.f_globals:
            frame = frame.f_back
        account = self.account
        if frame and not account.builtin_work.forbidden_use and not account.ban.is_exempt(frame):
            use = ForbiddenUse(name, used or name, frame.f_code.co_filename, frame.f_lineno)
            account.builtin_work = account.builtin_work._replace(forbidden_use=use)


class _Subscripted:
    def __init__(self, hooks: BuiltinHooks, values: Any) -> None:
        self.hooks = hooks
        self.values = values

    def __getitem__(self, index: Any) -> Any:
        return self.hooks.operate("getitem", self.values, index)

    def __setitem__(self, index: Any, new: Any) -> None:
        self.hooks.operate("setitem", self.values, index, new)

    def __delitem__(self, index: Any) -> None:
        self.hooks.operate("delitem", self.values, index)


class _Methods:
    def __init__(self, hooks: BuiltinHooks, target: Any) -> None:
        self._find = lambda name: hooks.callee(getattr(target, name))

    def __getattribute__(self, name: str) -> Any:
        return object.__getattribute__(self, "_find")(name)


def _refuse_huge_repeat(*operands: Any) -> None:
    """A model answer runs with no memory limit, and must not pass where no worker could."""
    times = next((each for each in operands if type(each) is int), 0)
    if times * max(map(size_of, operands)) > _MOST_REPEATED_ITEMS:
        raise MemoryError


def _is_library_iterator(value: Any) -> bool:
    """A generator is left out, because the student's own loop in it is counted already."""
    kind = type(value)
    is_of_library = kind.__module__ in ("builtins", "itertools", "collections", "_collections")
    return is_of_library and kind is not GeneratorType and hasattr(kind, "__next__")


def _is_library_iterable(value: Any) -> bool:
    return type(value) in COLLECTIONS or type(value) is range or _is_library_iterator(value)
