"""Rules become a graph of arithmetic, and the part of it that a caller wants becomes a flat program for the kernel."""

import copy
import functools
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

import numpy as np

from dss.fuzzy import kernel
from dss.fuzzy.kernel import (
    BETWEEN,
    CONSTANT,
    INTEGRAL,
    LINE,
    LOAD,
    LOOKUP,
    MAX,
    MIN,
    PLUS,
    PRODUCT_PLUS,
    STORE,
    TIMES,
    TWO_PRODUCTS,
    Array,
)

Node = int
Operation = tuple[int, tuple[Node, ...], float, float]

# Loading Numba costs about a second, so the kernel is compiled only once the work so far suggests more is coming:
# when one program has been called this often, or has run this long.
PLAIN_CALLS = 32
PLAIN_SECONDS = 0.4


def compile_now() -> None:
    """Compile the kernel at once, as a server or a batch should before its first case, if Numba is installed."""
    if kernel.can_compile():
        kernel.compiled()
        graph = Graph()
        Program(graph, [graph.one])(np.zeros((1, 1)))


class Graph:
    """Each node is an operation on earlier nodes. Asking twice for the same one gives the same node."""

    def __init__(self) -> None:
        self.nodes: list[Operation] = []
        self.tables: dict[bytes, int] = {}
        self.integrals: list[Callable[[Array], Array]] = []
        self._known: dict[Operation, Node] = {}
        self.zero, self.one = self.constant(0), self.constant(1)

    def add(self, op: int, *operands: Node, p: float = 0, q: float = 0) -> Node:
        key = (op, operands, p, q)
        node = self._known.setdefault(key, len(self.nodes))
        if node == len(self.nodes):
            self.nodes.append(key)
        return node

    def constant(self, value: float) -> Node:
        return self.add(CONSTANT, p=value)

    def load(self, column: int) -> Node:
        return self.add(LOAD, p=column)

    def with_loads(self, columns: Mapping[Node, int]) -> "Graph":
        """A copy for making programs, in which some nodes are read from columns and not worked out."""
        graph = copy.copy(self)
        graph.nodes = [(LOAD, (), columns[n], 0) if n in columns else each for n, each in enumerate(self.nodes)]
        return graph

    def between(self, node: Node, low: float, high: float) -> Node:
        return self.add(BETWEEN, node, p=low, q=high)

    def negate(self, node: Node) -> Node:
        return self.add(LINE, node, p=1, q=-1)

    def fold(self, op: int, nodes: Iterable[Node], empty: Node) -> Node:
        """Combine `nodes` from the left. `empty` is the operation's neutral element."""
        total = empty
        for node in nodes:
            if node != empty:
                total = node if total == empty else self.add(op, total, node)
        return total

    def minimum(self, nodes: Iterable[Node]) -> Node:
        return self.fold(MIN, nodes, self.one)

    def maximum(self, nodes: Iterable[Node]) -> Node:
        return self.fold(MAX, nodes, self.zero)

    def lookup(self, node: Node, values: Array) -> Node:
        """Interpolate in `values`, which are evenly spread over [0, 1]."""
        table = np.append(values, values[-1]).tobytes()
        start = self.tables.get(table, sum(map(len, self.tables)) // values.itemsize)
        self.tables[table] = start
        return self.add(LOOKUP, node, p=start, q=len(values) - 1)

    def integral(self, function: Callable[[Array], Array], operands: Sequence[Node]) -> Node:
        """A step outside the kernel: `function` takes (operands, cases) and gives (cases,)."""
        self.integrals.append(function)
        return self.add(INTEGRAL, *operands, p=len(self.integrals) - 1)


def _needed(graph: Graph, wanted: Collection[Node]) -> dict[Node, Operation]:
    """The nodes that `wanted` rest on, in order. A product that only one sum uses becomes a part of that sum."""
    uses = Counter(iter(wanted))
    for node in range(max(wanted, default=0), -1, -1):
        if node in uses:
            for operand in graph.nodes[node][1]:
                uses[operand] += 1
    nodes = {node: graph.nodes[node] for node in sorted(uses)}
    for node in [node for node, (op, *_) in nodes.items() if op == PLUS]:
        operands = nodes[node][1]
        if products := [each for each in operands if uses[each] == 1 and nodes[each][0] == TIMES]:
            factors = [factor for each in products for factor in nodes.pop(each)[1]]
            rest = [each for each in operands if each not in products]
            nodes[node] = PRODUCT_PLUS if rest else TWO_PRODUCTS, (*factors, *rest), 0, 0
    return nodes


class Program:
    """Computes the `wanted` nodes for each row of an array. Threads may share it."""

    def __init__(self, graph: Graph, wanted: Sequence[Node]) -> None:
        stores: dict[Node, list[int]] = {}
        for column, node in enumerate(wanted):
            stores.setdefault(node, []).append(column)
        nodes = _needed(graph, stores)
        last_use = {operand: node for node, (_, operands, _, _) in nodes.items() for operand in (node, *operands)}

        steps: list[tuple[float, ...]] = []
        integrals = []
        register: dict[Node, int] = {}
        free: list[int] = []
        self._registers = 0
        for node, (op, operands, p, q) in nodes.items():
            if not free:
                free.append(self._registers)
                self._registers += 1
            out = register[node] = free.pop(0)
            sources = [register[operand] for operand in operands]
            if op == INTEGRAL:
                integrals.append((len(steps), (graph.integrals[int(p)], sources, out)))
            else:
                steps.append((op, out, *sources, *[0] * (4 - len(sources)), p, q))
            steps += [(STORE, column, out, 0, 0, 0, 0, 0) for column in stores.get(node, ())]
            free += [register[done] for done in {node, *operands} if last_use[done] == node]

        array = np.array(steps, float).reshape(-1, 8)
        ends = [*integrals, (len(steps), None)]
        self._stages = [
            (array[start:end, :6].astype(np.uint32), array[start:end, 6:].copy(), integral)
            for start, (end, integral) in zip([0, *(end for end, _ in integrals)], ends, strict=True)
        ]
        self._table = np.frombuffer(b"".join(graph.tables))
        self._width = len(wanted)
        self._allowance = PLAIN_SECONDS
        self.reads = frozenset(int(p) for op, _, p, _ in nodes.values() if op == LOAD)
        """The input columns that the result depends on."""

    def __call__(self, x: Array) -> Array:
        """From (cases, inputs) to (cases, wanted)."""
        if kernel.compiled.cache_info().currsize or (self._allowance <= 0 and kernel.can_compile()):
            return self._run(kernel.compiled(), 128, np.require(x, float, ("C", "W")))
        start = time.thread_time()
        y = self.plain(x)
        self._allowance -= max(time.thread_time() - start, PLAIN_SECONDS / PLAIN_CALLS)
        return y

    def for_one_case(self, limits: Array) -> Callable[[Array, Array], bool] | None:
        """A quicker call for a single case, once the kernel is compiled. It fills its second array from its first.

        It gives False for a case outside `limits`, which is (inputs, 2).
        """
        (steps, numbers, _), *others = self._stages
        if others or not kernel.compiled.cache_info().currsize:
            return None
        code = kernel.pack(steps, numbers, self._table, self._registers, limits)
        return functools.partial(kernel.compiled_for_one(), code)

    def plain(self, x: Array) -> Array:
        """The same with NumPy alone, for work that is done once."""
        with np.errstate(all="ignore"):
            return self._run(kernel.run, 4096, x)

    def _run(self, run: Callable[..., None], block: int, x: Array) -> Array:
        y = np.empty((len(x), self._width))
        registers = np.empty((self._registers, min(block, len(x))))
        for start in range(0, len(x), block):
            cases, results = x[start : start + block], y[start : start + block]
            for steps, numbers, integral in self._stages:
                run(steps, numbers, self._table, registers, cases, results)
                if integral:
                    function, sources, out = integral
                    registers[out, : len(cases)] = function(registers[sources, : len(cases)])
        return y
