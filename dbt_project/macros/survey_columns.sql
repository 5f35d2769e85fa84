{#
    A column for each question of a loaded survey, from a list named `answers`. Each is followed by
    a comma. Text answers are stored as codes, and get their words back here.
#}
{% macro survey_columns(survey, roles) %}
    {% set query %}
        select questions.question, questions.position, options.code::bigint as code, options.label
        from {{ source('raw_survey', 'survey_questions') }} as questions
        left join {{ source('raw_survey', 'survey_options') }} as options
            on questions.survey = options.survey
            and questions.question = options.question
            and questions.kind = 'category'
        where questions.survey = '{{ survey }}' and questions.role in ('{{ roles | join("', '") }}')
        order by questions.position, options.label
    {% endset %}
    {% for position, rows in (run_query(query).rows if execute else []) | groupby('position') -%}
        {% if rows[0].code is none -%}
            answers[{{ position }}]
        {%- else -%}
            case answers[{{ position }}]
                {%- for row in rows %} when {{ row.code }} then {{ porchlight.text_literal(row.label) }}{% endfor %} end
        {%- endif %} as {{ adapter.quote(rows[0].question) }},
    {% endfor %}
{% endmacro %}

{# The known answers of a loaded survey, each with its question's position and wording. #}
{% macro survey_options(survey) %}
    select
        questions.position,
        questions.label as question_label,
        options.*
    from {{ source('raw_survey', 'survey_options') }} as options
    inner join {{ source('raw_survey', 'survey_questions') }} as questions using (survey, question)
    where survey = '{{ survey }}'
{% endmacro %}
