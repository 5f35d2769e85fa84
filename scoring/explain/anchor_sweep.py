"""One pass over a rule, which puts the best condition, or none, in each of its places."""

import numpy as np
from numba import njit

# A smaller margin is a tie with the cut-off, but for rounding.
TIE = np.float32(1e-5)
# Margins within this of the cut-off count as part of a miss, so that luck counts for less.
_BLUR = np.float32(0.15)
# How far a trial misses by shows progress even while all trials miss.
_DISTANCE_WEIGHT = np.float32(0.3)
_LEAST_LOSS = 0.01
# Related features cover the same rows, so loosening one gains nothing until the others follow.
# Rows that break just one condition therefore count a little, and so does each one's own width.
_NEARLY_COVERED_WEIGHT, _LOOSENESS_WEIGHT = 0.1, 0.05
# In log coverage, and in log loss: what a condition must gain to be worth reading.
_WIDTH_PER_CONDITION, _LOSS_PER_CONDITION = 0.02, 0.005


@njit(cache=True, nogil=True)
def sweep(
    slots: np.ndarray,
    margins: np.ndarray,
    is_free: np.ndarray,
    options: np.ndarray,
    guide: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    row: tuple[np.float32, float, int],
    terms: tuple[float, float, float, int],
) -> int:
    """Changes `slots`, where -1 is empty, and their `margins`. Returns the rows then covered."""
    variables, shifts, members, looseness = guide
    sign, tie_misses, size = row
    price, enough, most_misses, least_rows = terms
    nothing, was_left_empty = np.zeros(len(margins), np.float32), False
    for place in range(len(slots)):
        held = slots[place]
        is_needless = was_left_empty or _misses(margins, nothing, sign, tie_misses) <= enough
        if not is_free[place] or (held < 0 and is_needless):
            continue
        slots[place] = -1
        within, nearly = _covered_rows(slots, members, size)
        is_taken = np.zeros(variables[-1] + 1 if len(variables) else 0, np.bool_)
        for each in slots:
            if each >= 0:
                is_taken[variables[each]] = True
        if held >= 0:
            _add(margins, shifts[held], -sign)
        least = np.inf
        for at in range(-2, len(options)):
            option = held if at == -2 else -1 if at == -1 else options[at]
            if option >= 0 and is_taken[variables[option]]:
                continue
            bits, shift = (members[option], shifts[option]) if option >= 0 else (nearly, nothing)
            covered, close = 0, 0
            for word in range(len(bits)):
                covered += _count(within[word] & bits[word])
                close += _count(within[word] | (nearly[word] & bits[word]))
            if covered < least_rows and option != held:
                continue
            cost = np.log(_loss(margins, shift, sign))
            cost -= price * np.log(covered + _NEARLY_COVERED_WEIGHT * close + 0.1)
            if option >= 0:
                cost += price * (_WIDTH_PER_CONDITION - _LOOSENESS_WEIGHT * looseness[option])
                cost += _LOSS_PER_CONDITION
            if cost < least and (
                option == held or _misses(margins, shift, sign, tie_misses) <= most_misses
            ):
                least, slots[place] = cost, option
        if slots[place] >= 0:
            _add(margins, shifts[slots[place]], sign)
        was_left_empty = held < 0 and slots[place] < 0
    covered = 0
    for bits in _covered_rows(slots, members, size)[0]:
        covered += _count(bits)
    return covered


@njit(cache=True, nogil=True)
def losses(margins: np.ndarray) -> np.ndarray:
    """Of each rule, from margins as [rule, trial]."""
    found = np.empty(len(margins))
    for at in range(len(margins)):
        found[at] = _loss(margins[at], margins[at], np.float32(0))
    return found


@njit(cache=True)
def _add(margins: np.ndarray, shifts: np.ndarray, sign: np.float32) -> None:
    for at in range(len(margins)):
        margins[at] += sign * shifts[at]


@njit(cache=True, fastmath=True)
def _loss(margins: np.ndarray, shifts: np.ndarray, sign: np.float32) -> float:
    total, zero, one, half = np.float32(0), np.float32(0), np.float32(1), np.float32(0.5)
    for at in range(len(margins)):
        margin = margins[at] + sign * shifts[at]
        missed = half - margin * (half / _BLUR)
        missed = missed if missed > zero else zero
        total += (missed if missed < one else one) - _DISTANCE_WEIGHT * (
            margin if margin < zero else zero
        )
    return float(total / len(margins) + _LEAST_LOSS)


@njit(cache=True)
def _misses(margins: np.ndarray, shifts: np.ndarray, sign: np.float32, tie_misses: float) -> float:
    below = tied = 0
    for at in range(len(margins)):
        below += margins[at] + sign * shifts[at] < -TIE
        tied += abs(margins[at] + sign * shifts[at]) <= TIE
    return (below + tie_misses * tied) / len(margins)


@njit(cache=True)
def _covered_rows(
    slots: np.ndarray, members: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """As bits: the rows that break no condition, and those that break one at most."""
    within, nearly = np.empty(members.shape[1], np.uint64), np.empty(members.shape[1], np.uint64)
    for word in range(len(within)):
        spare = np.uint64(max(64 * (word + 1) - size, 0))
        within[word] = nearly[word] = ~np.uint64(0) >> spare
    for each in slots:
        if each >= 0:
            for word in range(len(within)):
                nearly[word] = within[word] | (nearly[word] & members[each, word])
                within[word] &= members[each, word]
    return within, nearly


@njit(cache=True)
def _count(word: np.uint64) -> int:
    # The compiler turns this loop into one instruction.
    count = 0
    while word:
        word &= word - np.uint64(1)
        count += 1
    return count
