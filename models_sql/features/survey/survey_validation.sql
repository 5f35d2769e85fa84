with

options as (
    {{ porchlight.survey_options('validation') }}
)

select
    {{ porchlight.survey_columns('validation', ['input', 'audit']) }}
    options.target_label as label  -- noqa: RF04
from {{ source('raw_survey', 'survey_validation') }} as forms
inner join options
    on options.target_label is not null and forms.answers[options.position] = options.code
order by forms.row_number
