{# A rate pulled towards a prior, as if `weight` more tries had gone at the prior's rate. #}
{% macro smoothed_rate(successes, tries, prior, weight) -%}
    ({{ successes }} + {{ weight }} * {{ prior }}) / ({{ tries }} + {{ weight }})
{%- endmacro %}
