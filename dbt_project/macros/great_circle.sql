{# Metres between the latitude and longitude of two tables' rows, to the micrometre. #}
{% macro great_circle_m(one, other) -%}
    round(2 * 6371008.8 * asin(least(1, sqrt(
        pow(sin(radians({{ one }}.latitude - {{ other }}.latitude) / 2), 2)
        + cos(radians({{ one }}.latitude)) * cos(radians({{ other }}.latitude))
        * pow(sin(radians({{ one }}.longitude - {{ other }}.longitude) / 2), 2)
    ))), 6)
{%- endmacro %}
