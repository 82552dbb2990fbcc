"""Exercises of every form: unusual right answers pass, and wrong ones fail for the right reason."""

from contextlib import closing

import pytest

from rupee_ds.checking.step_runs import Worker
from rupee_ds.checking.verdicts import check_steps
from rupee_ds.course import stubs
from rupee_ds.exercises.mutation import mutants
from tests.exercises.folders import course_with, verdict
from tests.exercises.tried_sets import FOLDER, course_of, read_set

EXERCISES = '''
from collections import Counter
from itertools import product

LIMIT = 10


def _length(node):
    return 0 if node is None else 1 + _length(node.next)


@exercise("turned", lesson=2, relinks=True)
def turned(head):
    """Reverse the chain, and return its new first node."""
    before = None
    while head is not None:
        head.next, before, head = before, head, head.next
    return before


@exercise("copied", lesson=2)
def copied(head):
    """Return the first node of a second chain with the same values."""
    return None if head is None else Node(head.value, copied(head.next))


@exercise("middle_node", lesson=2, cost=None)
def middle_node(head):
    """Return the node at index length // 2. The chain is not empty."""
    for _ in range(_length(head) // 2):
        head = head.next
    head.value
    return head


@exercise("LinkedList.remove_after", lesson=6)
def remove_after(self, node):
    """Unlink the node after this one, and return its value."""
    gone = node.next
    if gone is None:
        raise ValueError("it is the last")
    node.next = gone.next
    if gone is self.tail:
        self.tail = node
    self.size -= 1
    return gone.value


@exercise("LinkedList.by_size", lesson=6)
def by_size(self):
    """Return two new lists: the values below 10, and the others."""
    low, high = LinkedList(), LinkedList()
    for value in self:
        (low if value < LIMIT else high).append(value)
    return low, high


@exercise("LinkedList.add_in_order", lesson=6)
def add_in_order(self, value):
    """Add value to this sorted list, where it belongs."""
    self.insert(sum(held < value for held in self), value)


@exercise("LinkedList.is_sorted", lesson=6)
@property
def is_sorted(self):
    """Whether the list is sorted."""
    values = list(self)
    return all(one <= two for one, two in zip(values, values[1:]))


@exercise("LinkedList.every", lesson=6, arguments={"step": [1, 2, 3]})
def every(self, *, step=2):
    """Yield the values at indexes 0, step, 2 * step and so on."""
    for index, value in enumerate(self):
        if index % step == 0:
            yield value


@exercise("Queue.rotate", lesson=5)
def rotate(self, index):
    """Move the front value to the back, index times."""
    for _ in range(index if self.size else 0):
        self.enqueue(self.dequeue())


@exercise("Stack.swap", lesson=4, relinks=True)
def swap(self):
    """Swap the top two nodes. Raise IndexError if there are fewer."""
    if self.size < 2:
        raise IndexError
    first, second = self.top, self.top.next
    first.next, second.next, self.top = second.next, first, second


@exercise("DoublyLinkedList.turn", lesson=12)
def turn(self):
    """Reverse the list."""
    node = self.head
    while node:
        node.next, node.prev, node = node.prev, node.next, node.next
    self.head, self.tail = self.tail, self.head


@exercise("Hand.suits", lesson=7)
def suits(self):
    """Return a dict of how many cards the hand has of each suit that it holds."""
    return dict(Counter(card.suit for card in self))


@exercise("Card.beats", lesson=1)
def beats(self, other):
    """Return whether this card has other's suit and a higher value."""
    return self.suit == other.suit and self.value > other.value


@exercise("hearts", lesson=8)
def hearts(cards):
    """Return a list of the hearts among the cards."""
    return [card for card in cards if card.suit == "H"]


@exercise("double_all", lesson=11, requires=lambda numbers: min(numbers, default=0) >= 0)
def double_all(numbers: list[int]):
    """Double each of the numbers, in place. None of them is negative."""
    for index in range(len(numbers)):
        numbers[index] *= 2


@exercise("LinkedList.distinct", lesson=6, cost=None)
def distinct(self):
    """Return a list with each of the values once, in any order."""
    return list(set(self))


@exercise("gcd", lesson=11, arguments=list(product(range(1, 30), repeat=2)))
def gcd(a, b):
    """Return the greatest common divisor."""
    return a if b == 0 else gcd(b, a % b)
'''
NODES = "nodes = []\nwhile head: nodes.append(head); head = head.next\n"
UNLINK = "gone = node.next\nif not gone: raise ValueError\nnode.next = gone.next\nself.size -= 1\n"
RIGHT = [
    (
        "turned",
        "if not head or not head.next: return head\n"
        "first = turned(head.next)\nhead.next.next, head.next = head, None\nreturn first",
    ),
    ("copied", NODES + "for node in nodes[::-1]: head = Node(node.value, head)\nreturn head"),
    ("middle_node", NODES + "return nodes[len(nodes) // 2]"),
    (
        "LinkedList.remove_after",
        UNLINK + "if not node.next: self.tail = node\ngone.next = None\nreturn gone.value",
    ),
    (
        "LinkedList.by_size",
        "return LinkedList(v for v in self if v <= 9), LinkedList(v for v in self if v > 9)",
    ),
    ("LinkedList.add_in_order", "self.__init__(sorted([*self, value]))"),
    ("LinkedList.is_sorted", "return list(self) == sorted(self)"),
    ("LinkedList.every", "return iter(list(self)[::step])"),
    (
        "Queue.rotate",
        "if self.size:\n  for _ in range(index % self.size): self.enqueue(self.dequeue())",
    ),
    ("DoublyLinkedList.turn", "self.__init__(list(self)[::-1])"),
    ("Hand.suits", "from collections import Counter\nreturn Counter(c.suit for c in self)"),
    ("Card.beats", "return other < self and self.suit == other.suit"),
    ("double_all", "numbers[:] = [abs(n) << 1 for n in numbers]"),
    ("LinkedList.distinct", "return list(dict.fromkeys(self))[::-1]"),
    ("gcd", "import math\nreturn math.gcd(a, b)"),
]
WRONG = [
    (
        "turned",
        NODES + "for n, v in zip(nodes, [n.value for n in nodes][::-1]): n.value = v\n"
        "return nodes[0] if nodes else None",
        "no longer in the nodes",
    ),
    (
        "turned",
        NODES + "for a, b in zip(nodes, nodes[1:]): b.next = a\nreturn nodes and nodes[-1] or None",
        "never ends",
    ),
    ("copied", "return head and Node(head.value, head.next)", "have nodes in common"),
    ("middle_node", NODES + "return nodes[len(nodes) // 2].value", "should return the node"),
    ("middle_node", NODES + "return nodes[(len(nodes) - 1) // 2]", "at index 1"),
    ("LinkedList.remove_after", UNLINK + "return gone.value", "`tail` still points"),
    (
        "LinkedList.remove_after",
        UNLINK + "self.tail = self.head\nwhile self.tail.next: self.tail = self.tail.next\n"
        "return gone.value",
        "constant time",
    ),
    (
        "LinkedList.by_size",
        "return LinkedList(v for v in self if v <= 10), LinkedList(v for v in self if v > 10)",
        "[10]",
    ),
    ("LinkedList.by_size", "return [v for v in self if v < 10], []", "should be a LinkedList"),
    ("LinkedList.add_in_order", "self.append(value)", "should hold"),
    ("LinkedList.is_sorted", "return True", "should return False"),
    ("LinkedList.every", "yield from list(self)[::2]", "step=1"),
    ("Queue.rotate", "if self.size and index: self.enqueue(self.dequeue())", "should hold"),
    (
        "Stack.swap",
        "a, b = self.pop(), self.pop()\nself.push(a)\nself.push(b)",
        "raised IndexError, which is right, but",
    ),
    ("DoublyLinkedList.turn", "self.head, self.tail = self.tail, self.head", "should hold"),
    ("Hand.suits", "return {card.suit: 1 for card in self}", "should return {"),
    ("Card.beats", "return self.suit == other.suit and self.rank > other.rank", "Card('"),
    (
        "hearts",
        "cards[:] = [card for card in cards if card.suit == 'H']\nreturn cards",
        "returned `cards` itself",
    ),
    ("double_all", "numbers = [n * 2 for n in numbers]", "`numbers` is [1], and should be [2]"),
    ("LinkedList.distinct", "return list(self)", "should return ['a']"),
    ("gcd", "return 1", "should return 2"),
]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return course_with(tmp_path_factory.mktemp("course"), EXERCISES)


@pytest.fixture(scope="module")
def worker():
    with closing(Worker()) as worker:
        yield worker


def checks(course, step_id):
    return next(each["checks"] for each in course.content.exercises if each["id"] == step_id)


def test_every_answer_passes_and_every_stub_is_not_begun(course):
    ids = [each["id"] for each in course.content.exercises]
    solved = check_steps(course, course.solutions, ids, seed=1).steps
    assert {step.id: step.status for step in solved} == dict.fromkeys(ids, "pass")
    stubbed = check_steps(course, stubs.stub_sources(course), ids).steps
    assert len(ids) == 17 and {step.status for step in stubbed} == {"todo"}


@pytest.mark.parametrize(("step_id", "body"), RIGHT, ids=[row[0] for row in RIGHT])
def test_another_right_answer_passes(course, worker, step_id, body):
    result = verdict(course, step_id, body, seed=1, worker=worker)
    assert result.status == "pass", result.message


@pytest.mark.parametrize(("step_id", "body", "said"), WRONG, ids=[row[0] for row in WRONG])
def test_a_wrong_answer_fails_with_its_reason(course, worker, step_id, body, said):
    result = verdict(course, step_id, body, worker=worker)
    assert result.status == "fail" and said in result.message, result.message
    compile(result.failure.reproduce, "the lines to try", "exec")
    if step_id == "turned":
        assert list(result.failure.pictures) == ["before", "expected", "actual"]


def test_every_form_of_answer_can_be_mutated(course):
    for exercise in course.content.sources:
        made = mutants(course.solutions[exercise.module], exercise.answer)
        assert made and all(mutant.text != course.solutions[exercise.module] for mutant in made)


def test_the_cost_is_the_models_unless_it_is_set(course):
    steps = ("Stack.swap", "turned", "middle_node", "hearts", "gcd")
    assert [checks(course, id)["cost"] for id in steps] == ["constant", "linear", None, None, None]


def test_the_stub_says_what_the_checks_ask_and_holds_no_helper(course):
    handed_out = "\n".join(stubs.stub_sources(course).values())
    assert "_length(" not in handed_out.replace("chain_length(", "") and "LIMIT" not in handed_out
    task = " ".join(stubs.starter(course, "LinkedList.remove_after").split())
    assert "raises ValueError" in task and "Take constant time" in task
    assert "Leave head unchanged" in stubs.starter(course, "copied")
    assert "Leave cards unchanged" in stubs.starter(course, "hearts")
    assert "Relink the nodes" in stubs.starter(course, "turned")


def test_what_is_left_unchecked_is_told_to_the_instructor(course):
    notes = {id: " ".join(lines) for id, lines in course.content.notes.items()}
    assert "A negative index is not checked" in notes["Queue.rotate"]
    assert "raised AttributeError" in notes["middle_node"]
    assert "Only sorted input is tried" in notes["LinkedList.add_in_order"]
    assert "Unsorted input is tried too" in notes["LinkedList.is_sorted"]


def test_an_answer_that_knows_the_usual_cases_fails_the_secret_ones(course):
    known = {
        (c["given"]["a"], c["given"]["b"]): c["result"] for c in checks(course, "gcd")["calls"]
    }
    body = f"return {known}.get((a, b))"
    assert verdict(course, "gcd", body).status == "pass"
    assert verdict(course, "gcd", body, seed="term 1").status == "fail"


def test_a_step_that_runs_through_an_unwritten_one_is_blocked(course):
    sources = dict(course.solutions)
    sources["linked_queue"] = stubs.without_answers(sources["linked_queue"], ("Queue.dequeue",))
    result = check_steps(course, sources, ["Queue.rotate"])["Queue.rotate"]
    assert (result.status, result.blocked_by) == ("blocked", ["Queue.dequeue"])


def test_a_mutant_knows_its_line_and_whether_it_only_gives_a_bare_return_a_value(tmp_path):
    course = course_of(read_set(FOLDER / "class_heap.toml"), tmp_path)
    helpers = course.content.sources[0].definitions[1:]
    made = [each for helper in helpers for each in mutants(course.solutions["mine"], helper)]
    assert {mutant.original for mutant in made if mutant.adds_result} == {"return"}
    assert any(mutant.original == "i = child" for mutant in made)
