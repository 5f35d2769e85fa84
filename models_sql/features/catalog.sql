-- A view, so that it lists every table whatever order dbt builds them in.
{{ config(materialized='view') }}

with

rules (
    table_schema, table_name, priority, column_name, pattern,
    column_role, feature_group, description, phrase, is_dated
) as (
    {{ porchlight.column_rules() }}
),

stored_columns as (
    select
        schema_name as table_schema,
        table_name,
        column_name,
        column_index,
        lower(data_type) as data_type
    from duckdb_columns()
    where
        database_name = current_database()
        and schema_name in ('features', 'labels', 'marts', 'scored')
),

matched as (
    select
        stored_columns.*,
        rules.pattern,
        rules.column_role,
        rules.feature_group,
        rules.description,
        rules.phrase,
        rules.is_dated
    from stored_columns
    left join rules
        on
            stored_columns.table_schema = rules.table_schema
            and stored_columns.table_name = rules.table_name
            and (
                lower(stored_columns.column_name) = lower(rules.column_name)
                or regexp_full_match(stored_columns.column_name, rules.pattern)
            )
    qualify row_number() over (
        partition by
            stored_columns.table_schema, stored_columns.table_name, stored_columns.column_name
        order by rules.priority
    ) = 1
)

select
    table_schema,
    table_name,
    column_name,
    column_index,
    data_type,
    column_role as role,  -- noqa: RF04
    feature_group,
    is_dated,
    -- A family's wording takes the groups of its pattern as \1, \2 and so on.
    coalesce(regexp_replace(column_name, '^(?:' || pattern || ')$', description), description)
        as description,
    coalesce(regexp_replace(column_name, '^(?:' || pattern || ')$', phrase), phrase) as phrase
from matched
order by table_schema, table_name, column_index
