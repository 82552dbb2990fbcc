"""Rewrites a student's module so that its work is counted and its top level is guarded.

The hooks that the rewritten code calls are supplied as built-ins by package.py. Each takes
the line of the code that it precedes, so tracebacks and the stepper see the student's lines.
"""

from __future__ import annotations
import __future__

import ast
import warnings
from collections.abc import Collection
from functools import cache, lru_cache
from types import CodeType
from typing import Any, TypeVar

from ..course import all_steps
from .outline import ParsedModule, parse_module
from .package import Compiled
from .repair import copy_tree
from .stand_ins import put_stand_ins

_Node = TypeVar("_Node", bound=ast.AST)
_Function = (ast.FunctionDef, ast.AsyncFunctionDef)
# These run through all of an argument without calling back into the student's code.
_CONSUMERS = {"sum", "list", "tuple", "set", "sorted", "min", "max", "deque"}
_Loop = (ast.For, ast.AsyncFor, ast.While)
_REWRITTEN = {*_Function, *_Loop, ast.Call, ast.ExceptHandler, ast.comprehension, ast.Lambda}
_NEVER_RUN = {"annotation", "returns", "type_comment", "type_params", "ctx", "attr", "op", "ops"}
_LOAD = ast.Load()


def steps_in(module: str) -> list[str]:
    return [step.id for step in all_steps() if step.module == module]


@lru_cache(maxsize=64)
def compile_module(
    module: str,
    text: str,
    filename: str,
    *,
    stand_ins: tuple[tuple[str, str], ...] = (),
    skipped_lines: frozenset[int] = frozenset(),
    metered: bool = True,
) -> Compiled:
    """stand_ins pairs a step with the text of the module to take it from."""
    tree = _private_tree(parse_module(text))
    step_ids = steps_in(module)
    put_stand_ins(tree, stand_ins)
    if metered:
        tracked = set(step_ids) - {step_id for step_id, _ in stand_ins}
        _count_work(tree, _step_functions(tree, tracked))
    tree.body = _guard(tree.body, skipped_lines)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # A type hint is never evaluated, so a wrong one cannot cost a step.
        flags = __future__.annotations.compiler_flag
        return compile(tree, filename, "exec", flags=flags, dont_inherit=True), step_ids


def compile_snippet(source: str | ast.Module, filename: str) -> CodeType:
    """Code from outside the package, such as a question's, with its work counted."""
    tree = ast.parse(source) if isinstance(source, str) else copy_tree(source)
    _count_work(tree, {})
    return compile(tree, filename, "exec", dont_inherit=True)


def _private_tree(parsed: ParsedModule) -> ast.Module:
    if parsed.is_salvaged or parsed.refusal:
        return copy_tree(parsed.tree)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(parsed.text)


def _step_functions(tree: ast.Module, step_ids: Collection[str]) -> dict[ast.AST, str]:
    """The step that each function belongs to. All methods of a class step belong to it."""
    found: dict[ast.AST, str] = {}
    for top in tree.body:
        if isinstance(top, _Function) and top.name in step_ids:
            found[top] = top.name
        elif isinstance(top, ast.ClassDef):
            for member in top.body:
                if isinstance(member, _Function):
                    for name in (top.name, f"{top.name}.{member.name}"):
                        if name in step_ids:
                            found[member] = name
    return found


def _at(place: Any, node: _Node) -> _Node:
    line = place.lineno
    vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    return node


def _hook(name: str, place: Any, *arguments: Any) -> ast.Call:
    nodes = [a if isinstance(a, ast.expr) else _at(place, ast.Constant(a)) for a in arguments]
    return _at(place, ast.Call(_at(place, ast.Name(f"__rupee_{name}__", _LOAD)), nodes, []))


def _begin_with(body: list[ast.stmt], index: int, name: str, *arguments: Any) -> None:
    place = body[min(index, len(body) - 1)]
    body.insert(index, _at(place, ast.Expr(_hook(name, place, *arguments))))


def _count_work(tree: ast.Module, step_functions: dict[ast.AST, str]) -> None:
    for node in _walk(tree):
        if type(node) not in _REWRITTEN:
            continue
        if isinstance(node, ast.Call):
            _rewrite_call(node)
        elif isinstance(node, _Function):
            after_docstring = int(ast.get_docstring(node, clean=False) is not None)
            if node in step_functions:
                _begin_with(node.body, after_docstring, "enter", step_functions[node])
            else:
                _begin_with(node.body, after_docstring, "tick")
        elif isinstance(node, _Loop):
            if isinstance(node, ast.For) and all(map(_is_print, node.body)):
                node.iter = _hook("printing", node, _hook("before_print", node), node.iter)
            _begin_with(node.body, 0, "tick")
        elif isinstance(node, ast.ExceptHandler):
            _begin_with(node.body, 0, "caught")
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, _hook("tick", node.iter))
        elif isinstance(node, ast.Lambda):
            node.body = _at(node, ast.BoolOp(ast.And(), [_hook("tick", node), node.body]))


def _walk(tree: ast.AST) -> list[ast.AST]:
    """Every node that can hold code that runs. ast.walk takes four times as long."""
    nodes: list[Any] = [tree]
    for node in nodes:
        for field in _code_fields(node.__class__):
            child: Any = getattr(node, field, None)
            for item in child if type(child) is list else (child,):
                if _code_fields(item.__class__):
                    nodes.append(item)
    return nodes


@cache
def _code_fields(kind: type) -> tuple[str, ...]:
    if not issubclass(kind, ast.AST) or kind in (ast.Name, ast.Constant):
        return ()
    return tuple(field for field in kind._fields if field not in _NEVER_RUN)


def _is_print(statement: ast.stmt) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(call, ast.Call) and getattr(call.func, "id", "") == "print"


def _rewrite_call(call: ast.Call) -> None:
    name = call.func.id if isinstance(call.func, ast.Name) else ""
    if name == "print":
        printing = ast.copy_location(ast.Call(call.func, call.args, call.keywords), call)
        wrapped = _hook("after_print", call, _hook("before_print", call), printing)
        call.func, call.args, call.keywords = wrapped.func, wrapped.args, []
    elif name in _CONSUMERS and len(call.args) == 1 and not isinstance(call.args[0], ast.Starred):
        call.args = [_hook("weigh", call, call.args[0])]


def _guard(body: list[ast.stmt], skipped_lines: Collection[int]) -> list[ast.stmt]:
    """Let each statement of a module or class fail alone."""
    guarded: list[ast.stmt] = []
    for statement in body:
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            continue
        if statement.lineno in skipped_lines or _is_plain_definition(statement):
            guarded.append(
                _at(statement, ast.Pass()) if statement.lineno in skipped_lines else statement
            )
            continue
        if isinstance(statement, ast.ClassDef):
            statement.body = _guard(statement.body, skipped_lines)
        item = ast.withitem(_hook("guard", statement, statement.lineno), None)
        guarded.append(_at(statement, ast.With([item], [statement])))
    return guarded


def _is_plain_definition(statement: ast.stmt) -> bool:
    """Whether running the statement cannot fail."""
    if isinstance(statement, ast.FunctionDef):
        defaults = statement.args.defaults + statement.args.kw_defaults
        return not statement.decorator_list and all(isinstance(d, ast.Constant) for d in defaults)
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
