with

options as (
    {{ porchlight.survey_options('training') }}
)

select
    forms.respondent_id,
    options.target_label as label,  -- noqa: RF04
    -- The target is about the past, so it is known as soon as there is any data.
    spans.from_on as known_on
from {{ source('raw_survey', 'survey_answers') }} as forms
inner join options
    on options.target_label is not null and forms.answers[options.position] = options.code
inner join {{ ref('stg_spans') }} as spans on spans.source = 'survey'
where forms.is_training
