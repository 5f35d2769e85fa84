{# Any text, or none, as a SQL value. #}
{% macro text_literal(value) -%}
    {%- if value is none or value is undefined -%}
        null::varchar
    {%- else -%}
        '{{ value | string | trim | replace("'", "''") }}'
    {%- endif -%}
{%- endmacro %}
