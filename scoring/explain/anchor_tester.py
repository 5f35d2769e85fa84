"""Run searches side by side, so that they share each call of the model.

A search yields the tests that it needs, and is sent their outputs.
"""

from collections.abc import Generator, Iterator
from typing import TypeVar

from scoring.arrays import Floats
from scoring.explain.perturbation import Space, Spans, Trials

Result = TypeVar("Result")
Test = tuple[Spans, Trials]
Steps = Generator[list[Test], list[Floats], Result]

_MAX_REMEMBERED = 4000


class Tester:
    """Rows often try the same rule on the `shared` trials, which is then tested once."""

    def __init__(self, space: Space, *, shared: list[Trials]) -> None:
        self._space = space
        self._shared = {id(trials) for trials in shared}
        self._known: dict[tuple[Spans, int], Floats] = {}

    def finish(self, searches: list[Steps[Result]]) -> list[Result]:
        found: dict[int, Result] = {}
        answers: dict[int, list[Floats] | None] = dict.fromkeys(range(len(searches)))
        while answers:
            asked = {}
            for index, answer in answers.items():
                try:
                    search = searches[index]
                    asked[index] = next(search) if answer is None else search.send(answer)
                except StopIteration as done:
                    found[index] = done.value
            outputs = self._outputs([test for tests in asked.values() for test in tests])
            answers = {index: [next(outputs) for _ in tests] for index, tests in asked.items()}
        return [found[index] for index in range(len(searches))]

    def _outputs(self, tests: list[Test]) -> Iterator[Floats]:
        if len(self._known) > _MAX_REMEMBERED:
            self._known.clear()
        keys = [(rule, id(trials)) for rule, trials in tests]
        new = {key: test for key, test in zip(keys, tests, strict=True) if key not in self._known}
        outputs = dict(zip(new, self._space.outputs(list(new.values())), strict=True))
        self._known |= {key: outputs[key] for key in outputs if key[1] in self._shared}
        return iter([outputs[key] if key in outputs else self._known[key] for key in keys])
