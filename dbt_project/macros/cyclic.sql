{# A share of a cycle as NAME_sin and NAME_cos, so that the cycle's end lies beside its start. #}
{% macro cyclic(name, share) -%}
    round(sin(2 * pi() * ({{ share }})), 6) as {{ name }}_sin,
    round(cos(2 * pi() * ({{ share }})), 6) as {{ name }}_cos
{%- endmacro %}
