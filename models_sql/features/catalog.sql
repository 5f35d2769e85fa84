-- A view, so that it lists every table whatever order dbt builds them in.
{{ config(materialized='view') }}

with

written_rules as (
    {{ porchlight.column_rules() }}
),

options as (
    select
        questions.question,
        to_json(list(
            {
                'value': if(questions.kind = 'coded', format('{:.15g}', known.code), known.label),
                'label': known.label,
                'always_flags': known.always_flags
            }
            order by if(questions.kind = 'coded', known.code, 0), known.label
        ))::varchar as options  -- noqa: RF04
    from {{ source('raw_survey', 'survey_questions') }} as questions
    inner join {{ source('raw_survey', 'survey_options') }} as known
        on questions.survey = known.survey and questions.question = known.question
    where questions.survey = 'training' and questions.kind <> 'number'
    group by questions.question
),

-- A questionnaire's family stands for one rule per loaded question.
rules as (
    select
        written_rules.* replace (
            coalesce(questions.question, written_rules.column_name) as column_name,
            coalesce(questions.role, written_rules.column_role) as column_role,
            coalesce(questions.feature_group, written_rules.feature_group) as feature_group,
            coalesce(questions.label, written_rules.description) as description
        ),
        options.options
    from written_rules
    left join {{ source('raw_survey', 'survey_questions') }} as questions
        on written_rules.is_questionnaire and questions.survey = 'training'
    left join options on questions.question = options.question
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
        rules.is_dated,
        rules.is_questionnaire,
        rules.options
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
    coalesce(regexp_replace(column_name, '^(?:' || pattern || ')$', phrase), phrase) as phrase,
    options,
    coalesce(is_questionnaire, false) as is_question,
    coalesce(column_role in ('key', 'input', 'context', 'audit'), false)
    and (
        not is_questionnaire
        or column_name in (select form.feature from {{ source('scored', 'short_form') }} as form)
    ) as is_published
from matched
order by table_schema, table_name, column_index
