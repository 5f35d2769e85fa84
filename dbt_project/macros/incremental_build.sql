{#
    An incremental build works out the features of only those alerts that alert_changes marks.
    Any other dbt command builds the same tables from nothing.
#}
{% materialization changed_alerts, adapter='duckdb' %}
    {% if not porchlight.is_incremental_build() %}
        {{ return(dbt.materialization_table_duckdb()) }}
    {% endif %}
    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% call statement('main') %}
        delete from {{ this }} where alert_id not in (
            select alert_id from {{ ref('alert_changes') }} where not has_changed
        );
        insert into {{ this }} by name
        select * from {{ porchlight.changed_alerts('(' ~ sql ~ '\n)') }}
    {% endcall %}
    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {{ adapter.commit() }}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}

{# The rows of a table of alerts that this build works on. #}
{% macro changed_alerts(alerts) -%}
    {%- if not execute or porchlight.keeps_rows() -%}
        (
            select * from {{ alerts }}
            where alert_id in (select alert_id from {{ ref('alert_changes') }} where has_changed)
        )
    {%- else -%}
        {{ alerts }}
    {%- endif -%}
{%- endmacro %}

{# SQL that keeps the events which those alerts can see, looking this many days back. #}
{% macro is_in_sight(event_day, days) -%}
    {%- if not execute or porchlight.keeps_rows() -%}
        {{ event_day }} >= (
            select min(opened_on) - {{ days }} from {{ ref('alert_changes') }} where has_changed
        )
    {%- else -%}
        true
    {%- endif -%}
{%- endmacro %}

{# A model that has been made a plain table or view is replaced whole, and so needs every alert. #}
{% macro keeps_rows() %}
    {{ return(porchlight.is_incremental_build() and model.config.materialized == 'changed_alerts') }}
{% endmacro %}

{% macro is_incremental_build() %}
    {% if not execute or model.resource_type != 'model' or flags.WHICH != 'build' %}
        {{ return(false) }}
    {% endif %}
    {% set query %}
        select 1 from meta.builds where invocation_id = '{{ invocation_id }}' and is_incremental
    {% endset %}
    {{ return(run_query(query) | length > 0) }}
{% endmacro %}

{# SQL for all but the data that decides what those tables hold. #}
{% macro build_recipe() -%}
    {%- set settings = [
        invocation_args_dict.get('vars') | string,
        var('alert_radii_m', none), var('alert_windows_days', none), var('alert_smoothing_referrals', none)
    ] -%}
    md5(getvariable('project_fingerprint') || version() || {{ porchlight.text_literal(settings | string) }})
{%- endmacro %}

{# Whether the tables exist, are the shipped ones, and read only what alert_changes watches. #}
{% macro can_build_incrementally() %}
    {% set models = porchlight.project_models() %}
    {% set watchers = models | selectattr('name', 'eq', 'alert_changes') | list %}
    {% set tables = models | selectattr('config.materialized', 'eq', 'changed_alerts') | list + watchers %}
    {% set known = tables | map(attribute='unique_id') | list + watchers | sum('depends_on.nodes', []) %}
    {% for table in tables %}
        {% if table.package_name != 'porchlight' or table.depends_on.nodes | reject('in', known) | list
            or not adapter.get_relation(table.database, table.schema, table.alias) %}
            {{ return(false) }}
        {% endif %}
    {% endfor %}
    {{ return(true) }}
{% endmacro %}
