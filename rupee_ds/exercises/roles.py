"""Reads a function's parameters, and decides what each is for."""

from __future__ import annotations

import ast
import re

from ..cases.recorded_calls import Parameter, Signature
from ..cases.traces import NODE, PLAIN
from ..chains.kinds import BARE_CHAIN, CONTAINERS, PILES
from .annotations import GENERIC, Drawer
from .exercise_file import is_mark
from .reading import Exercise

# What a plain parameter is for. The role of any other is its kind.
INDEX, VALUE, VALUES, CARD = "index", "value", "values", "card"
# A whole number beside a chain or a list; anything else that its type hint tells; the rest.
NUMBER, DRAWN, OTHER = "number", "drawn", "other"
_BY_NAME = {"index": INDEX, "value": VALUE, "values": VALUES, "cards": VALUES, "card": CARD}
# A number with such a name is only stored or compared, so it may be negative.
VALUE_NAMES = ("value", "item", "key", "element", "data", "target", "priority", "val")
# A class's number with such a name is a place or a count, so it stays near the object's size.
PLACES = ("index", "i", "j", "position", "start", "stop")
POSITIONS = (*PLACES, "k", "n", "count", "times", "steps", "rank")
_CHAINS = (*CONTAINERS, *PILES, BARE_CHAIN.name)
_MOST_PARAMETERS = 8


class Roles:
    def __init__(self, exercise: Exercise, drawer: Drawer) -> None:
        self.exercise = exercise
        self.drawer = drawer
        spec = exercise.function.args
        positional = [*spec.posonlyargs, *spec.args]
        parameters = [*positional, *spec.kwonlyargs]
        if len(parameters) > _MOST_PARAMETERS:
            raise exercise.error(f"it has more than {_MOST_PARAMETERS} parameters, the limit.")
        self.hints = {each.arg: each.annotation for each in parameters if each.annotation}
        self.optional = {each.arg for each in positional[len(positional) - len(spec.defaults) :]}
        self.optional |= {
            a.arg for a, d in zip(spec.kwonlyargs, spec.kw_defaults, strict=True) if d
        }
        self.of: dict[str, str] = {}
        for each in parameters:
            self.of[each.arg] = self._role(each.arg)
        self.chains = [name for name, role in self.of.items() if role in _CHAINS]
        # The parameters that hold a row of values: the chains, and built-in lists.
        self.rows = [name for name, role in self.of.items() if role in (*_CHAINS, VALUES)]
        for name in self.hints:
            if self.of[name] in (VALUE, OTHER):
                self.of[name] = self._role_by_hint(name)
        kinds = {
            name: role if role in (*_CHAINS, NODE) else PLAIN for name, role in self.of.items()
        }
        self.signature = Signature(
            exercise.function.name,
            [Parameter(each.arg, kinds[each.arg], each in spec.kwonlyargs) for each in parameters],
            not all(map(is_mark, exercise.function.decorator_list)),
        )

    def _words(self, name: str) -> list[str]:
        words = re.findall(r"\w+", ast.unparse(self.hints[name])) if name in self.hints else []
        return [word for word in words if word not in ("Optional", "None", "typing")]

    def _role(self, name: str) -> str:
        owner, file = self.exercise.key.owner, self.exercise.file
        first, *inner = [owner] if name == "self" else self._words(name) or [""]
        has_chain = any(role in _CHAINS for role in self.of.values())
        if file.class_named(first) and not self._is_like_our_node(first):
            return OTHER
        if not first and file.class_named("Node") and not self._is_like_our_node("Node"):
            if name in ("head", "node") and not owner and ".value" not in self.exercise.answer.code:
                return OTHER
        if first in (*CONTAINERS, *PILES):
            return first
        if first == "Card":
            return CARD
        if name == "other" and self.of and first in ("", "Any", "object", "Self"):
            return next(iter(self.of.values()))
        if name == "node" and has_chain:
            return NODE
        if (
            first in ("Node", "DoubleNode")
            or name in ("node", "head")
            or self._is_like_our_node(first)
        ):
            is_own = owner and has_chain and name not in ("head", "other")
            return NODE if is_own else BARE_CHAIN.name
        is_list = first in ("list", "List", "Sequence", "Iterable")
        if is_list and all(word in ("int", "Card", *GENERIC) for word in inner):
            return VALUES
        role = _BY_NAME.get(name, OTHER)
        return (
            OTHER if role == VALUES and first and self.drawer.can_draw(self.hints[name]) else role
        )

    def _is_like_our_node(self, name: str) -> bool:
        node = self.exercise.file.class_named(name)
        fields = (
            {part.attr for part in ast.walk(node) if isinstance(part, ast.Attribute)}
            if node
            else ()
        )
        return fields == {"value", "next"}

    def _role_by_hint(self, name: str) -> str:
        words = self._words(name)
        if name in self.optional and self._is_for_recursion(name):
            return OTHER
        if self.rows and (self.of[name] == VALUE or words[:1] and words[0] in GENERIC):
            return VALUE
        if self.rows and words == ["int"]:
            return NUMBER
        return DRAWN if self.drawer.can_draw(self.hints[name]) else self.of[name]

    def _is_for_recursion(self, name: str) -> bool:
        """Such as `memo=None` or `low=0`, which another right answer may use in another way."""
        function = self.exercise.function
        calls = [node for node in ast.walk(function) if isinstance(node, ast.Call)]
        is_recursive = any(ast.unparse(call.func).split(".")[-1] == function.name for call in calls)
        return is_recursive and not self.is_function(name)

    def is_function(self, name: str) -> bool:
        """Whether a function given for it is the argument itself, and does not draw one."""
        return "Callable" in self._words(name) or is_called(name, self.exercise.answer.code)

    @property
    def is_on_cards(self) -> bool:
        function = self.exercise.function
        words = set(re.findall(r"\w+", ast.unparse(function.args))) | {self.exercise.key.owner}
        nodes = [node for part in function.body for node in ast.walk(part)]
        used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        return bool(words & {"Card", "card", "cards", *PILES} or used & {"rank", "suit"})

    def hinted_family(self) -> str:
        """The family of values that the type hints name, or ""."""
        words = {
            w
            for n, role in self.of.items()
            if n in self.rows or role == VALUE
            for w in self._words(n)
        }
        return "numbers" if words & {"int", "float"} else "letters" if "str" in words else ""


def is_called(name: str, code: str) -> bool:
    called = rf"\b{name}\(|\bkey={name}\b|\b(map|filter|reduce)\({name}\b"
    return (
        re.search(called, ast.unparse(ast.parse(re.sub(r'(?s)""".*?"""', "0", code)))) is not None
    )
