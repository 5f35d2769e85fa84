{# The reasons and rule of a row of ranked_lists, for a mart that joins it as `alias`. #}
{% macro reason_columns(alias) -%}
    {{ alias }}.reason_1,
    {{ alias }}.reason_2,
    {{ alias }}.reason_3,
    {{ alias }}.reason_against_1,
    {{ alias }}.reason_against_2,
    {{ alias }}.rule
{%- endmacro %}
