"""Keep groups of under five people hidden, even from someone who subtracts from totals."""

from collections import Counter
from collections.abc import Mapping

import networkx as nx

MIN_PEOPLE = 5

Cell = tuple[str, str]


def groups_to_pool(people: Mapping[str, int]) -> set[str]:
    """The small groups, with as many of the next smallest as it takes to reach five people."""
    pooled: set[str] = set()
    for group in sorted(people, key=lambda each: (people[each], each)):
        is_short = pooled and sum(people[each] for each in pooled) < MIN_PEOPLE
        if people[group] < MIN_PEOPLE or is_short:
            pooled.add(group)
    return pooled


def cells_to_hide(people: Mapping[Cell, int]) -> set[Cell]:
    """The cells to hide in a two-way table whose row and column totals are shown.

    Take rows and columns as nodes, and hidden cells as edges. Totals reveal just the sums across
    this graph's cuts, so more cells are hidden until every cut holds five people or more.
    """
    totals: Counter[str] = Counter()
    for cell, count in people.items():
        totals.update(dict.fromkeys(_ends(cell), count))
    # A total that is itself too small would follow from whatever else is shown.
    if any(total < MIN_PEOPLE for total in totals.values()):
        return set(people)
    hidden = {cell for cell, count in people.items() if count < MIN_PEOPLE}
    while cover := _next_cover(people, hidden):
        hidden.add(cover)
    return hidden


def _next_cover(people: Mapping[Cell, int], hidden: set[Cell]) -> Cell | None:
    graph = nx.Graph()
    graph.add_weighted_edges_from((*_ends(cell), people[cell]) for cell in sorted(hidden))
    for nodes in nx.connected_components(graph):
        thinnest, sides = nx.stoer_wagner(graph.subgraph(nodes))
        small, large = sorted(map(set, sides), key=lambda side: (len(side), min(side)))
        # A cell across the cut thickens it. Failing that, a neighbour widens the graph.
        options = [
            (small.isdisjoint(_ends(cell)), large.isdisjoint(_ends(cell)), count, cell)
            for cell, count in people.items()
            if cell not in hidden and not nodes.isdisjoint(_ends(cell))
        ]
        if thinnest < MIN_PEOPLE and options:
            return min(options)[-1]
    return None


def _ends(cell: Cell) -> tuple[str, str]:
    return f"row {cell[0]}", f"column {cell[1]}"
