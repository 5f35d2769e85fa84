"""What people write in the synthetic city's alerts."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

Mask = NDArray[np.bool_]

_VAGUE_PLACES = ("Somewhere near the high street", "In town", "Around the park", "Not sure where")
_SPOTS = (
    *("In the doorway of", "Under the bridge by", "On a bench outside", "In the car park behind"),
    *("In the alley next to", "At the bus stop opposite", "On the steps of", "In the stairwell of"),
)
_LANDMARKS = (
    *("the library", "the station", "the church", "the supermarket", "the closed bank"),
    *("the hospital", "the market hall", "the cinema", "the leisure centre", "the post office"),
)
_STREETS = ("on Mill Road", "on Canal Street", "on Abbey Lane", "on King Square", "on Dock Road")
_DIRECTIONS = (
    "to the left of the main entrance",
    "behind the bins, hidden from the road",
    "at the corner by the traffic lights",
    "through the side gate and down the ramp",
)
_CLOTHES = ("Dark coat", "Blue hooded jacket", "Grey jumper and jeans", "Green parka", "Wool hat")
_LOOKS = ("tall and thin", "short grey hair", "wears glasses", "carries a rucksack", "with a dog")
_BEDDING = ("asleep in a sleeping bag", "in a tent", "lying on cardboard with blankets")
_BEGGING = ("begging with a cup", "asking for money", "sitting with a sign, begging")
_CONCERNS = (
    *("Looks cold and wet.", "Has been here for several nights.", "Asked for help with housing."),
    *("Has a bad cough.", "Seems to have been drinking.", "Has no food.", "Seems low and tired."),
)
_URGENT = (
    "Seemed unconscious and did not answer.",
    "Has a child with them.",
    "Is bleeding from a head injury.",
    "Said that they are pregnant.",
)


def pick(
    random: np.random.Generator, phrases: Sequence[str], where: Mask, weights: Sequence[float] = ()
) -> pl.Series:
    """A random phrase for each row where the mask is set, and null elsewhere."""
    chosen = random.choice(len(phrases), len(where), p=weights or None)
    return pl.Series([*phrases, None]).gather(np.where(where, chosen, len(phrases)))


def describe(
    random: np.random.Generator, *, detail: NDArray[np.int64], has_bedding: Mask, is_begging: Mask
) -> dict[str, pl.Expr]:
    """The three free-text columns. `detail` runs from 0, a vague place, to 3, full directions."""

    def sometimes(phrases: Sequence[str], share: float) -> pl.Series:
        return pick(random, phrases, random.random(len(detail)) < share)

    def join(*parts: pl.Series | pl.Expr, separator: str) -> pl.Expr:
        return pl.concat_str(parts, separator=separator, ignore_nulls=True).replace("", None)

    place = join(
        pick(random, _VAGUE_PLACES, detail == 0),
        pick(random, _SPOTS, detail >= 1),
        pick(random, _LANDMARKS, detail >= 1),
        pick(random, _STREETS, detail >= 2),
        separator=" ",
    )
    return {
        "location_details": join(place, pick(random, _DIRECTIONS, detail == 3), separator=", "),
        "appearance": join(
            sometimes(_CLOTHES, 0.8),
            sometimes(_LOOKS, 0.5),
            pick(random, _BEDDING, has_bedding),
            pick(random, _BEGGING, is_begging),
            separator=", ",
        ),
        "immediate_concerns_about_client": join(
            sometimes(_URGENT, 0.04), sometimes(_CONCERNS, 0.55), separator=" "
        ),
    }
