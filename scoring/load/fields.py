"""Parsers from text cells to ids, numbers and coded values. Null means unreadable or empty."""

from collections.abc import Callable, Iterable, Mapping

import polars as pl

_SPACING = r"[\s\p{Cc}\u{200b}\u{feff}]{2,}|[[\s\p{Cc}\u{200b}\u{feff}]--[ ]]"
_TRIAL_CELLS = 1000
_EMPTY = r"(?i)^(|null|n/a|#n/a|na|nan|nat|<na>|\\n|-+)$"


def once_each(parse: Callable[[pl.Expr], pl.Expr], cells: pl.Series) -> pl.Series:
    """Parse each distinct cell once, since most columns repeat a few. Null stays null."""
    if cells.head(_TRIAL_CELLS).n_unique() > _TRIAL_CELLS / 2:
        cell = pl.col(cells.name)
        parsed = cells.to_frame().select(pl.when(cell.is_not_null()).then(parse(cell))).to_series()
        return parsed.alias(cells.name)
    distinct = cells.drop_nulls().unique()
    parsed = distinct.to_frame("cell").select(parse(pl.col("cell"))).to_series()
    if parsed.equals(distinct, check_dtypes=True):
        return cells
    if parsed.is_empty():
        return parsed.clear(len(cells)).alias(cells.name)
    return cells.replace_strict(distinct, parsed, default=None, return_dtype=parsed.dtype)


def clean_text(cells: pl.Expr) -> pl.Expr:
    """Text on one line, without padding, control characters or a spelt-out null."""
    text = cells.str.normalize("NFC").str.replace_all(_SPACING, " ").str.strip_chars()
    return pl.when(~text.str.contains(_EMPTY)).then(text)


def fold(text: pl.Expr) -> pl.Expr:
    """Text without its case, spacing and style of punctuation, for comparing."""
    plain = text.str.normalize("NFKC").str.to_lowercase()
    plain = plain.str.replace_many(["\u2018", "\u2019", "\u2013", "\u2014", "_"], list("''-- "))
    return plain.str.replace_all(r"\s+", " ").str.strip_chars()


def parse_id(text: pl.Expr) -> pl.Expr:
    """An id as it was before a spreadsheet dressed it as ="007", '007, 7.0 or 1,007."""
    bare = text.str.replace(r"""^(?:="(.*)"|'(\d+)|(\d+)[.,]0{1,2})$""", "$1$2$3")
    is_grouped = bare.str.contains(r"^\d{1,3}(,\d{3})+$")
    return pl.when(is_grouped).then(bare.str.replace_all(",", "")).otherwise(bare)


def is_rounded_id(text: pl.Expr) -> pl.Expr:
    """Spreadsheets save long ids as 1.23E+15, which loses digits."""
    return text.str.contains(r"(?i)^\d([.,]\d+)?e\+\d+$")


def parse_decimal(text: pl.Expr) -> pl.Expr:
    """A quantity too small to have thousands, so that a comma is its decimal mark."""
    plain = (
        text.str.normalize("NFKC")
        .str.strip_chars_start("'")
        .str.replace_many([",", "\u2212", "\u2013"], [".", "-", "-"])
        .str.replace(r"^\(([\d.]+)\)$|^([\d.]+)-$", "-$1$2")  # negatives as accountants write them
    )
    number = plain.cast(pl.Float64, strict=False)
    return pl.when(number.is_finite()).then(number)


def parse_amount(text: pl.Expr) -> pl.Expr:
    """Money and the like. A mark before exactly three digits groups thousands, as in $1,200."""
    bare = text.str.replace_all(r"[\s$'\u{2019}]|CAD|USD|kg", "")
    ungrouped = bare.str.replace(r"^(\d{1,3})(?:,(\d{3})(\.\d*)?|\.(\d{3})(,\d*))$", "$1$2$3$4$5")
    return parse_decimal(ungrouped)


def parse_yes_no(text: pl.Expr) -> pl.Expr:
    answers = dict.fromkeys(["y", "yes", "true", "1", "1.0", "o", "oui"], True)
    answers |= dict.fromkeys(["n", "no", "false", "0", "0.0", "non"], False)
    return text.str.to_lowercase().replace_strict(answers, default=None, return_dtype=pl.Boolean)


def parse_choice(
    text: pl.Series, phrases: Mapping[str, list[str]], choices: Iterable[str]
) -> pl.Series:
    """The first value with a phrase in the cell, or else the value that the cell spells.

    A phrase that begins with ^ must begin the cell.
    """
    cell = pl.col("folded")

    def matches(phrase: str) -> pl.Expr:
        wanted = pl.select(fold(pl.lit(phrase.removeprefix("^")))).item()
        if phrase.startswith("^"):
            return cell.str.starts_with(wanted)
        return cell.str.contains(wanted, literal=True)

    tests = [(value, matches(phrase)) for value in phrases for phrase in phrases[value]]
    tests += [
        (value, cell.str.strip_chars_end(".") == value.replace("_", " ")) for value in choices
    ]
    distinct = text.unique().to_frame("text").with_columns(folded=fold(pl.col("text")))
    values = distinct.select(
        pl.coalesce(pl.when(test).then(pl.lit(value)) for value, test in tests)
    )
    return text.replace_strict(distinct["text"], values.to_series(), return_dtype=pl.String)
