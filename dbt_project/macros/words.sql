{#
    Text as a list of lower-case words and marks, without accents, apostrophes or hyphens.
    Marks and line ends stay in the list, so that a phrase cannot match across them.
#}
{% macro tokens(text) -%}
    regexp_extract_all(
        regexp_replace(strip_accents(lower({{ text }})), '[''‘’`]', '', 'g'),
        '[\pL\pN]+|\n|[^\s\pZ\pC\p{Pd}]'
    )
{%- endmacro %}

{# The runs of characters between spaces that hold a letter or digit. #}
{% macro word_count(text) -%}
    coalesce(len(regexp_extract_all({{ text }}, '[\pL\pN][^\s\pZ]*')), 0)::integer
{%- endmacro %}
