"""Records a class's model answer as runs of calls, which all of its steps share."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile

from ..cases.bench import Mismatch
from ..cases.class_calls import Caller, ClassRecording, Method, MethodCall, Run
from ..cases.class_cases import ClassCases
from ..cases.shipped import OwnCheck
from ..cases.values import in_order_of, same
from ..runtime.steady_hash import steady_hash
from .class_arguments import LARGE_NUMBER
from .class_effects import ArgumentDemands
from .class_exploring import Explorer
from .class_growth import growth_of
from .class_interface import Interface, PublicMethod
from .class_observing import RunObserver, SeenCall
from .declaring import AS_THE_MODEL
from .describing import Unsaid, asks_any_order, described, printed
from .model_bench import ModelBench, StartAgain, demanded_newness
from .model_executor import ModelExecutor
from .reading import Exercise
from .recording import Recorded

# A larger state is stored only where the next call is another method's.
_SMALL_STATE = 400
_MOST_TOLD = 10


def record_class(exercises: Sequence[Exercise], executor: ModelExecutor) -> list[Recorded]:
    model = ModelBench(exercises, executor)
    interface = Interface(model)
    while True:
        try:
            explorer = Explorer(interface)
            return _ClassRecorder(interface, explorer.usual(), explorer.secret()).record()
        except StartAgain:
            model.notes.clear()


def _dullness(text: str, call: MethodCall, changes: list[SeenCall]) -> tuple[int, ...]:
    """A good example adds three different small values to one object, and gives something back."""
    others = sum(not seen.method.adds for seen in changes)
    lacking = 3 - min(3, len(call["result"])) if type(call["result"]) is list else 0
    count = len({seen.shown for seen in changes})
    return others, lacking, abs(count - 4), not call["result"], len(text)


def _length(run: list[SeenCall]) -> tuple[int, int]:
    """A run fails soonest if it adds few values before it starts to remove them."""
    changes = [seen.method for seen in run if "changes" in seen.stored]
    filling = takewhile(lambda method: method.adds or method.name == "__init__", changes)
    return len(list(filling)), len(changes)


class _ClassRecorder:
    def __init__(
        self, interface: Interface, usual: list[list[SeenCall]], secret: list[list[SeenCall]]
    ) -> None:
        self.interface = interface
        self.model = interface.model
        self.own = interface.own
        self.usual = sorted(usual, key=_length)
        self.secret = secret
        self.calls: dict[str, list[SeenCall]] = {method.name: [] for method in interface.methods}
        for seen in (seen for run in [*self.usual, *secret] for seen in run):
            self.calls.setdefault(seen.method.name, []).append(seen)
        self.returns = {name for name in self.calls if self._any(name, "result")}
        self.prints = {name for name in self.calls if self._any(name, "prints")}
        self.steps = [method for method in interface.methods if method.exercise]
        self.arguments = {
            method.name: ArgumentDemands(
                method, [each for seen in self.calls[method.name] for each in seen.passed]
            )
            for method in interface.methods
        }

    def _any(self, name: str, key: str) -> bool:
        found = [seen.stored.get(key) for seen in self.calls[name]]
        return any(found) if key == "prints" else any(each is not None for each in found)

    def record(self) -> list[Recorded]:
        model, executor = self.model, self.model.executor
        for method in (method for method in self.steps if not self.calls[method.name]):
            assert method.exercise
            reasons = " ".join(model.notes.values()) or "requires= is true of none."
            raise method.exercise.error(f"no input is left to check it on. {reasons}")
        uses, modules = set(executor.meter.entered), set(executor.package.modules)
        recording = self._recording()
        recording = self._with_own_checks(self._with_free_orders(recording))
        self._find_unseen_changes(recording)
        methods = dict(recording.methods)
        for method in self.steps:
            cost = method.declared.cost
            if cost not in (None, AS_THE_MODEL):
                growth = growth_of(method, cost, self.interface, recording)
                methods[method.name] = methods[method.name]._replace(cost=cost, growth=growth)
        recording = recording._replace(methods=methods, code=model.shipping.code)
        self._require_passes(recording)
        return [
            Recorded(
                {"shared_with": model.exercise.id} if number else recording.as_json(),
                self._rules(method, recording),
                self._example(method),
                self._summary(method, recording),
                [
                    note
                    for topic, note in model.notes.items()
                    if topic.startswith(f"{method.name} ")
                ],
                uses - {each.step for each in self.steps},
                modules,
            )
            for number, method in enumerate(self._in_order())
        ]

    def _in_order(self) -> list[PublicMethod]:
        return [next(m for m in self.steps if m.exercise is each) for each in self.model.exercises]

    def _recording(self) -> ClassRecording:
        shipping, declared = self.model.shipping, [method.declared for method in self.steps]
        invariant = next((each.invariant for each in declared if each.invariant), None)
        is_free = invariant or any("self" in each.may_change for each in declared)
        return ClassRecording(
            self.own.name,
            {method.name: self._method(method) for method in self.interface.methods},
            list(map(self._stored_run, self.usual)),
            list(map(self._stored_run, self.secret)),
            shipping.check(invariant, "invariant") if invariant else None,
            binds_fields=not self.own.declared and not is_free,
            code=shipping.code,
            classes=shipping.classes,
        )

    def _method(self, method: PublicMethod) -> Method:
        calls, declared = self.calls[method.name], method.declared
        results = [seen.stored.get("result") for seen in calls]
        are_counts = all(r is None or isinstance(r, int) and r < LARGE_NUMBER for r in results)
        found = Method(
            method.step,
            reveals=method.name in self.returns and bool(method.parameters or not are_counts),
            any_order=asks_any_order(method.docstring),
        )
        if not method.exercise:
            return found
        return found._replace(
            is_new="" if declared.accept else demanded_newness([seen.is_new for seen in calls]),
            accept=self.model.shipping.ship(declared.accept),
            forbid=sorted(declared.forbid),
            is_recursive=declared.recursive,
        )

    def _stored_run(self, run: list[SeenCall]) -> Run:
        calls: list[MethodCall] = []
        for seen in run:
            name = seen.method.name
            unasked = ["result"] * (name not in self.returns) + ["prints"] * (
                name not in self.prints
            )
            calls.append({key: value for key, value in seen.stored.items() if key not in unasked})
            if "by" in seen.stored and (leaves := self.arguments[name].stored(seen.passed)):
                calls[-1]["leaves"] = leaves
        for call, following in zip(calls, calls[1:], strict=False):
            is_within = (
                "by" in call and following.get("by") == call["by"] and "changes" in following
            )
            if is_within and len(call.get("state") or "") > _SMALL_STATE:
                del call["state"]
        return calls

    def _find_unseen_changes(self, recording: ClassRecording) -> None:
        """A method that only tidies the insides, as by shortening a path, is a question too."""
        caller = Caller(recording._replace(binds_fields=False), self.model.bench)
        runs = [*recording.runs, *recording.secret]
        for name in (each.name for each in self.interface.methods if each.changes):
            own = [call for run in runs for call in run if call.get("by") == name]
            if name in self.returns and not any("keep" in call for call in own):
                with suppress(Mismatch):
                    for run in runs:
                        places = [n for n, call in enumerate(run) if call.get("by") == name]
                        caller.replay([c for n, c in enumerate(run) if n not in places[:-1]])
                    for call in own:
                        call.pop("changes", None)

    def _with_free_orders(self, recording: ClassRecording) -> ClassRecording:
        """An order that changes with the hash function is an accident of the buckets."""
        if "hash(" not in self.interface.code:
            return recording
        executor, methods = self.model.executor, dict(recording.methods)
        executor.restart(lambda value: steady_hash(value) * 2654435761 // 1024 % 2**30)
        caller = Caller(recording, self.model.bench)
        for run in recording.runs:
            caller.begin()
            for call in run:
                caller.attempt(call)
                actual, expected = caller.bench.outcome.value, call.get("result")
                if type(actual) is list and type(expected) is list:
                    expected = caller.shipped.describe(expected)
                    if not same(actual, expected) and same(actual, in_order_of(actual, expected)):
                        methods[call["by"]] = methods[call["by"]]._replace(any_order=True)
        executor.restart()
        return recording._replace(methods=methods)

    def _with_own_checks(self, recording: ClassRecording) -> ClassRecording:
        checks: dict[str, list[OwnCheck]] = {method.name: [] for method in self.steps}
        whole = self.own.declared
        if whole and "checks" not in whole.by_method():
            for check in [self.model.shipping.check(each, "checks") for each in whole.checks]:
                name = self._last_method_in(check)
                checks[name].append(check)
                self.model.notes[f"{name} {check.source}"] = (
                    f"The check {check.source} counts for this step. "
                    "To choose, make checks= a dict by method."
                )
        else:
            for method in self.steps:
                checks[method.name] = [
                    self.model.shipping.check(each, "checks") for each in method.declared.checks
                ]
        methods = {
            name: method._replace(checks=checks.get(name, ()))
            for name, method in recording.methods.items()
        }
        return recording._replace(methods=methods, code=self.model.shipping.code)

    def _last_method_in(self, check: OwnCheck) -> str:
        """A check sets things up, and then tries the method that it is about."""
        model, entered = self.model, [self.steps[0].step]
        model.begin()
        with model.executor.unattributed():
            model.executor.meter.on_enter = entered.append
            model.shipped.run(check.source, model.bench.find(self.own.name))
            model.executor.meter.on_enter = lambda step_id: None
        names = {method.step: method.name for method in self.steps}
        return [names[step] for step in entered if step in names][-1]

    def _require_passes(self, recording: ClassRecording) -> None:
        caller = Caller(recording, self.model.bench)
        for run in [*recording.runs, *recording.secret]:
            self.model.require_pass(partial(caller.replay, run))
        for method in self.steps:
            for case in ClassCases(method.step, recording, self.model.bench).further_cases():
                self.model.require_pass(case, method.exercise)

    def _told(self, method: PublicMethod) -> Iterator[tuple[str, MethodCall, list[SeenCall]]]:
        """Each of its calls as the start of a sentence, with the changes that came before it."""
        teller = RunObserver(self.interface)
        for run in self.usual:
            changes: list[SeenCall] = []
            for seen in takewhile(lambda _: len(changes) <= _MOST_TOLD, run):  # noqa: B023
                if seen.method is method and not re.search(r" for a in |object\(", seen.shown):
                    yield teller.told(f"`{seen.shown}`", changes), seen.stored, list(changes)
                changes += [seen] * ("changes" in seen.stored)

    def _rules(self, method: PublicMethod, recording: ClassRecording) -> list[str]:
        assert method.exercise
        asked, rules = recording.methods[method.name], Unsaid(method.exercise.answer.docstring)
        told = sorted(self._told(method), key=lambda each: -len(each[2]))
        refusals = {
            seen.stored["error"]: "It sometimes"
            for seen in self.calls[method.name]
            if "error" in seen.stored
        }
        rules.add_refusals(
            {**refusals, **{call["error"]: text for text, call, _ in told if "error" in call}}
        )
        for text, call, _ in [each for each in told if each[1].get("prints")][-1:]:
            rules.add(f"Print nothing else: {text} {printed(call['prints'])}.")
        self.arguments[method.name].add_rules(rules)
        if method.counts_from_the_end:
            rules.add("A negative place counts from the end.", r"negative|\s-\d")
        rules.add_newness(asked.is_new)
        if any("object()" in seen.shown for seen in self.calls[method.name]):
            rules.add("Anything of another class is unequal.")
        if asked.any_order and not asks_any_order(rules.docstring):
            rules.add("The values may come in any order.")
        if method.changes and recording.binds_fields:
            rules.add("Keep to the given fields, since the given methods rely on them.")
        rules.add_invariant(recording.invariant if method.changes else None)
        rules.add_options(method.exercise, asked.cost, asked.checks)
        return rules

    def _example(self, method: PublicMethod) -> str:
        if method.name not in self.returns or method.name == "__hash__":
            return ""
        told = [
            each
            for each in self._told(method)
            if type(each[1].get("result")) is not dict and "result" in each[1]
        ]
        if not told:
            return ""
        text, call, _ = min(told, key=lambda each: _dullness(*each))
        verb = "may return" if method.declared.accept else "returns"
        return f"{text} {verb} {described(call['result'])}."

    def _summary(self, method: PublicMethod, recording: ClassRecording) -> str:
        usual, secret = (
            sum(call.get("by") == method.name for run in runs for call in run)
            for runs in (recording.runs, recording.secret)
        )
        cost = recording.methods[method.name].cost or "not checked"
        return f"{usual} calls, {secret} secret ones, cost {cost}."
