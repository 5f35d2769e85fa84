{#
    Schemas are named `features`, `labels` and so on, without dbt's usual prefix. This overrides
    dbt's own by dispatch, so that it also holds where this project is a workspace's package.
#}
{% macro default__generate_schema_name(custom_schema_name, node) -%}
    {{ (custom_schema_name or target.schema) | trim }}
{%- endmacro %}
