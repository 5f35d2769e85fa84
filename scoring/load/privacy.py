"""Blank contact details and identity numbers in free text."""

import polars as pl

_GAP = r"[\s().\-\u{2010}-\u{2015}]"
_PRIVATE = "|".join(
    [
        r"[\w.%+'-]+@[\w-]+(?:\.[\w-]+)*",  # email addresses
        # Kept, though full of digits: dates and coordinates.
        r"(?<kept>\b(?:(?:19|20)\d\d-[01]\d-[0-3]\d|[0-3]?\d[/.-][0-3]?\d[/.-](?:19|20)\d\d"
        r"|\d{1,2}\.\d{5,7})\b)",
        r"\b[a-z]{2}[ -]?\d\d[ -]?\d\d[ -]?\d\d[ -]?[a-d]\b",  # UK National Insurance numbers
        rf"\+?\(?\d(?:{_GAP}{{0,3}}\d){{8,}}",  # phone, social security and health numbers
        r"\b\d{3,5}/\d{6,8}\b",  # phone numbers with a slash after the area code
        r"\b(?:\d{3}[ .-]|[3-9]\d{3}[ -])\d{4}\b",  # local phone numbers, but not 2200-0600
        r"\b[a-z]*\d{6,}[a-z\d]*\b",  # passport, licence and case numbers
    ]
)


def blank_private_details(text: pl.Expr) -> pl.Expr:
    blanked = text.str.replace_all(f"(?i){_PRIVATE}", "$kept")
    tidy = blanked.str.replace_all(" {2,}", " ").str.strip_chars()
    return pl.when(tidy != "").then(tidy)
