"""Makes an exercise with write="tests" into a step: its bugs, their hints, and model tests."""

from __future__ import annotations

import ast
import builtins
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, takewhile, zip_longest
from typing import Any, NamedTuple

from ..cases.bench import Bench
from ..cases.suites.versions import Bug, CodeVersion, Subject
from ..course.stubs import layout_of
from ..source.decoding import PACKAGE
from ..source.suites import SUITE_PREFIX
from .model_executor import ModelExecutor
from .modules import with_answers
from .mutation import mutants
from .own_bugs import Candidate, own_bugs
from .reading import Exercise
from .replaying import first_failure, recorded_cases_of
from .suite_examples import ExampleLine, Script, Trial, Witness, scripts_of, shortened
from .suite_hints import bug_hints, general_hints

# With an instructor's own bugs, the mutants make up this number, and at least two are added.
_USUAL_BUGS, _FEWEST_MUTANTS = 6, 2
_MUTANTS_TRIED = 80
# Mutants are compared on the shortest tests, up to so many, and so many lines in all.
_TESTS_COMPARED, _LINES_COMPARED = 80, 1000
_MOST_CONSTANTS = 12


class RecordedSuite(NamedTuple):
    # As course.json has it, but for the lessons that it needs.
    entry: dict[str, Any]
    model_tests: str
    notes: list[str]


class _Planted(NamedTuple):
    candidate: Candidate
    witness: Witness


def record_suite(
    exercises: Sequence[Exercise], checks: Mapping[str, Any], executor: ModelExecutor
) -> RecordedSuite:
    """exercises are one function, or all the methods of one class."""
    return _SuiteRecorder(exercises, checks, executor).record()


class _SuiteRecorder:
    def __init__(
        self, exercises: Sequence[Exercise], checks: Mapping[str, Any], executor: ModelExecutor
    ) -> None:
        self.exercises = exercises
        self.first = first = exercises[0]
        self.checks = checks
        self.executor = executor
        self.declared = first.own_class and first.own_class.declared or first.declared
        self.code = _by_itself(exercises)
        self.own = own_bugs(first, ast.parse(self.code))
        self.subject = self._subject()
        scripts, self.imports = scripts_of(checks, first.id, Bench(executor, first.module, None))
        self.right = self._trial(CodeVersion())
        written = map(self._written, scripts[:_TESTS_COMPARED])
        lines = iter(range(_LINES_COMPARED))
        self.tests = list(
            takewhile(lambda test: list(islice(lines, len(test))), filter(None, written))
        )
        self.longer = scripts[len(self.tests) :]

    def _subject(self) -> Subject:
        first = self.first
        name = first.own_class.name if first.own_class else first.id
        pieces = layout_of(self.code).pieces.values()
        classes = [p.key.name for p in pieces if p.kind == "class"]
        texts = [self.code, *(f"{v.helpers}\n{v.expression}" for v, *_ in self.own)]
        used = set(re.findall(r"\w+", "\n".join(texts))) - set(vars(builtins))
        beside = layout_of(self.executor.sources[first.module]).pieces.values()
        borrowed = {n for p in beside for n in p.binds & used} - {
            n for p in pieces for n in p.binds
        }
        brought = [each for each in classes if each not in (name, first.key.owner)]
        return Subject(name, first.module, [self.code], [], sorted(borrowed), brought)

    def _trial(self, version: CodeVersion) -> Trial:
        return Trial(self.executor, self.subject, version, self.imports)

    def _written(self, script: Script) -> list[ExampleLine]:
        return self.right.written(script, self.declared.may_change)

    def record(self) -> RecordedSuite:
        planted = [self._plant_own(candidate) for candidate in self.own]
        planted += self._plant_mutants(planted)
        if not planted:
            raise self.first.error(
                "no small change to it makes a difference that a test could see, so no tests "
                "could fail. Give wrong versions in bugs=."
            )
        # The hints lead to the plainest bug first.
        planted.sort(key=lambda each: len(each.witness.code))
        bugs = [Bug(each.candidate.version, _story(each.candidate)) for each in planted]
        subject = self.subject._replace(right=[self.code, *self._other_insides()], bugs=bugs)
        declared, lesson = self.declared, self.declared.lesson
        name = declared.id.replace(".", "_")
        own_hints = [] if isinstance(declared.hints, Mapping) else list(declared.hints)
        entry = {
            "id": SUITE_PREFIX + name,
            "lesson": lesson,
            "module": SUITE_PREFIX + _snake(name),
            "tests": subject.module,
            "points": declared.points or 1,
            "title": declared.title or f"Your tests catch the bugs in {declared.id}",
            "hints": [hint for hint in own_hints if hint.strip()] or general_hints(declared.id),
            "example": self._task(),
            "checks": {
                "subject": subject.packed(),
                "bugs": [{"lesson": lesson, **bug_hints(*each, self.right)} for each in planted],
            },
        }
        notes = [f"{len(bugs)} bugs, {len(self.own)} of them yours."]
        notes += [f"Bug {number}: {bug.story}" for number, bug in enumerate(bugs, 1)]
        return RecordedSuite(entry, self._model_tests(planted), notes)

    def _plant_own(self, candidate: Candidate) -> _Planted:
        trial, name = self._trial(candidate.version), candidate.version.expression
        if trial.problem:
            raise self.first.error(f"defining the bug {name:.60} {trial.problem}.")
        further = chain(self.longer, self._with_constants(candidate.version))
        tests = chain(self.tests, map(self._written, further))
        witness = next(filter(None, map(trial.witness, tests)), None)
        if witness is None:
            raise self.first.error(
                f"the bug {name:.60} behaves as the right code does on every input tried, so no "
                "test could catch it. Add an input that shows it, with arguments=, or take it out."
            )
        return self._planted(candidate, trial, witness)

    def _with_constants(self, version: CodeVersion) -> Iterator[Script]:
        """A bug may hide at a number or a word that only its own code names."""
        nodes = ast.walk(ast.parse(f"{version.helpers}\n{version.expression}"))
        named = [node.value for node in nodes if isinstance(node, ast.Constant)]
        values: list[Any] = [value for value in named if type(value) is str and len(value) < 20]
        values += [v + shift for v in named if type(v) is int for shift in (0, 1, -1)]
        for value in list(dict.fromkeys(values))[-3 * _MOST_CONSTANTS :]:
            pattern = r"(?<![\w'.])-?\d+(?![\w'.])" if type(value) is int else r"'[^'\\]*'"
            for lines in self.tests[:: max(1, len(self.tests) // _MOST_CONSTANTS)]:
                text = "\0".join(line.source for line in lines)
                for found in islice(re.finditer(pattern, text), 4):
                    changed = f"{text[: found.start()]}{value!r}{text[found.end() :]}"
                    yield tuple(changed.split("\0"))

    def _planted(self, candidate: Candidate, trial: Trial, witness: Witness) -> _Planted:
        if self.first.own_class:
            witness = shortened(witness, self.right, trial, self.declared.may_change)
        return _Planted(candidate, witness)

    def _plant_mutants(self, own: Sequence[_Planted]) -> list[_Planted]:
        """Those that few tests show come first, then those that need a test of their own."""
        tests = [*self.tests, *(each.witness.lines for each in own)]
        by_behaviour: dict[frozenset[int], tuple[Candidate, Trial, Witness]] = {}
        taken = [frozenset(self._failed(self._trial(c.version), tests)) for c, _ in own]
        for candidate in self._mutants():
            trial = self._trial(candidate.version)
            failed = {} if trial.problem else self._failed(trial, tests)
            # Under real pytest, an endless mutant would not fail a test, but hang it.
            if failed and not trial.problem and frozenset(failed) not in taken:
                by_behaviour.setdefault(frozenset(failed), (candidate, trial, failed[min(failed)]))
        planted: list[_Planted] = []
        wanted = max(_FEWEST_MUTANTS, _USUAL_BUGS - len(own))
        while by_behaviour and len(planted) < wanted:
            earlier = [each.candidate for each in [*own, *planted]]

            def dullness(
                failed: frozenset[int], earlier: list[Candidate] = earlier
            ) -> tuple[int, ...]:
                candidate = by_behaviour[failed][0]
                comes_free = any(other <= failed for other in taken)
                is_repeat = _new_line(candidate) in map(_new_line, earlier)
                on_its_line = sum(each.line == candidate.line for each in earlier)
                return is_repeat, comes_free, len(failed) * (1 + 2 * on_its_line)

            best = min(by_behaviour, key=dullness)
            candidate, trial, witness = by_behaviour.pop(best)
            if self._is_wrong(candidate):
                planted.append(self._planted(candidate, trial, witness))
                taken.append(best)
        return planted

    def _failed(self, trial: Trial, tests: Sequence[Sequence[ExampleLine]]) -> dict[int, Witness]:
        failed = {}
        for number, lines in enumerate(tests):
            if witness := trial.witness(lines):
                failed[number] = witness
                if trial.problem:
                    break
        return failed

    def _mutants(self) -> Iterator[Candidate]:
        """Each line has its turn, so that a long one cannot crowd the others out."""
        by_line: dict[int, list[Candidate]] = {}
        for answer in [*(each.answer for each in self.exercises), *self.first.definitions[1:]]:
            method = answer.key.name if self.first.own_class else ""
            for mutant in mutants(self.code, answer):
                version = CodeVersion(mutant.text)
                found = Candidate(version, "", "", method, mutant.original, mutant.change)
                by_line.setdefault(mutant.line, []).append(found)
        in_turn = chain.from_iterable(zip_longest(*by_line.values()))
        return islice(filter(None, in_turn), _MUTANTS_TRIED)

    def _is_wrong(self, mutant: Candidate) -> bool:
        """Where several results are right, a mutant may differ from the answer and be right."""
        first, sources = self.first, self.executor.sources
        edited = layout_of(mutant.version.code, first.key.owner).pieces
        held = layout_of(sources[first.module], first.key.owner).pieces
        key = first.key._replace(name=mutant.method or first.key.name)
        lines, (_, start, end) = sources[first.module].split("\n"), held[key].spans[0]
        lines[start:end] = edited[key].indented("    " if key.owner else "")
        executor = ModelExecutor({**sources, first.module: "\n".join(lines)}, self.executor.steps)
        bench = Bench(executor, first.module, None)
        ids = [each.id for each in self.exercises]
        cases = (recorded_cases_of(self.checks, ids, bench, secret) for secret in (False, True))
        return bool(first_failure(bench, chain.from_iterable(cases)))

    def _other_insides(self) -> Iterator[str]:
        """The same code with other names for its fields and variables, if that does the same."""
        tree = ast.parse(self.code)
        name = self.subject.name.rpartition(".")[2]
        top = next(node for node in ast.walk(tree) if getattr(node, "name", "") == name)
        parts = list(ast.walk(top))
        stored = [part for part in parts if isinstance(getattr(part, "ctx", 0), ast.Store)]
        fields = {p.attr for p in stored if ast.unparse(getattr(p, "value", p)) == "self"}  # type: ignore[attr-defined]
        variables = {part.id for part in stored if isinstance(part, ast.Name)}
        variables -= {part.arg for part in parts if isinstance(part, ast.arg)}
        for part in parts:
            if isinstance(part, ast.Attribute) and part.attr in fields and self.first.own_class:
                part.attr = f"other_{part.attr}"
            elif isinstance(part, ast.Name) and part.id in variables and not self.first.own_class:
                part.id = f"other_{part.id}"
        code = ast.unparse(tree)
        trial = self._trial(CodeVersion(code))
        if not trial.problem and not any(map(trial.witness, self.tests)):
            yield code

    def _task(self) -> str:
        key = self.first.key
        stub = layout_of(self.code, *[key.owner] * (not self.first.own_class)).pieces
        code = stub[key._replace(owner="", name=key.owner) if self.first.own_class else key].code
        return (
            f"This code is given, in `{PACKAGE}/{self.first.module}.py`. Write tests that pass "
            f"on it, and fail on each of several wrong versions.\n\n```python\n{code}\n```"
        )

    def _model_tests(self, planted: Sequence[_Planted]) -> str:
        subject = self.subject
        codes: dict[str, str] = {}
        for number, (bug, witness) in enumerate(planted, 1):
            name = bug.version.expression
            codes.setdefault(witness.code, _snake(name) if name.isidentifier() else f"bug_{number}")
        tests = [
            f"def test_catches_{name}({'capsys' * ('capsys.' in code)}):\n"
            + textwrap.indent(code, "    ")
            for code, name in codes.items()
        ]
        used = set(re.findall(r"\w+", "\n".join(codes)))
        own = [subject.name.partition(".")[0], *subject.classes]
        imports = {f"from {PACKAGE}.{subject.module} import {name}" for name in own}
        imports |= {line for line in self.imports if used & set(re.findall(r"\w+", line)[2:])}
        heading = "\n".join(
            [f'"""Tests of {self.declared.id}."""\n\nimport pytest\n', *sorted(imports)]
        )
        return "\n\n\n".join([heading, *tests]) + "\n"


def _new_line(bug: Candidate) -> str:
    return bug.change.rpartition(" becomes ")[2]


def _by_itself(exercises: Sequence[Exercise]) -> str:
    """A module with nothing but the code under test, and what that is given with."""
    first = exercises[0]
    is_rupees = first.key.owner and not first.own_class
    holder = f'\n\nclass {first.key.owner}:\n    """Holds the method."""\n' if is_rupees else ""
    start = {first.module: f"from __future__ import annotations\n{holder}"}
    return with_answers(start, exercises)[first.module]


def _snake(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def _story(bug: Candidate) -> str:
    place = f"In `{bug.method}`, " if bug.method else ""
    change = f"{place}{bug.change}." if bug.change else f"It is in `{bug.method}`." * bool(place)
    change = change[:1].upper() + change[1:]
    summary = bug.summary and bug.summary.rstrip(".") + "."
    return f"{summary} {change}".strip() or f"`{bug.version.expression}`."
