"""Some systems name a household after its head. The others stay one household, under a new id."""

from collections.abc import Collection
from hashlib import sha256

import polars as pl

from scoring.store.schema import stored_tables
from scoring.store.warehouse import Warehouse


def new_household_ids(members: pl.DataFrame, left_out: Collection[str]) -> dict[str, str]:
    """`members` has two columns: a person's id, and their household's."""
    person, household = map(pl.col, members.columns)
    is_left_out = person.is_in(list(left_out))
    is_named = (is_left_out & household.str.contains(person, literal=True)).any().over(household)
    rest = members.filter(is_named, ~is_left_out).group_by(household).agg(person.min())
    # Made from those who remain, so that it stays the same and says nothing of who has gone.
    return {
        old: sha256(f"{first} {number}".encode()).hexdigest()[:16]
        for old, first, number in rest.with_columns(n=household.rank().over(person)).rows()
    }


def rename_households(warehouse: Warehouse, source: str, left_out: Collection[str]) -> None:
    for table in stored_tables():
        if table.meta.get("source") == source and (column := table.meta.get("household")):
            members = warehouse.frame(f"select {table.meta['entity']}, {column} from {table}")
            for old, new in new_household_ids(members, left_out).items():
                warehouse.execute(
                    f"update {table} set {column} = $new where {column} = $old", old=old, new=new
                )
