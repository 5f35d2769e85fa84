with

forms as (
    select * from {{ source('raw_survey', 'survey_answers') }}
),

respondents as (
    select * from {{ source('raw_survey', 'survey_respondents') }}
),

options as (
    {{ porchlight.survey_options('training') }}
),

disclosures as (
    select
        forms.respondent_id,
        forms.is_training,
        respondents.loaded_on,
        string_agg(options.question_label || ': ' || options.label, '; ' order by options.position)
            as reason
    from forms
    inner join respondents
        on
            forms.respondent_id = respondents.respondent_id
            and forms.is_training = respondents.is_training
    inner join options on options.always_flags and forms.answers[options.position] = options.code
    group by forms.respondent_id, forms.is_training, respondents.loaded_on
),

latest_forms as (
    select
        respondent_id,
        bool_and(is_training) as is_training
    from respondents
    group by respondent_id
)

select
    forms.respondent_id,
    forms.is_training,
    forms.is_training = latest_forms.is_training as is_latest,
    respondents.loaded_on,
    coalesce(disclosures.reason, in_training.reason) is not null as is_always_flagged,
    {{ porchlight.survey_columns('training', ['input', 'audit', 'context']) }}
    coalesce(disclosures.reason, in_training.reason) as always_flag_reason
from forms
inner join respondents
    on
        forms.respondent_id = respondents.respondent_id
        and forms.is_training = respondents.is_training
inner join latest_forms on forms.respondent_id = latest_forms.respondent_id
left join disclosures
    on
        forms.respondent_id = disclosures.respondent_id
        and forms.is_training = disclosures.is_training
-- A training form may be the newer of a person's two, and its disclosure must not be masked.
left join disclosures as in_training
    on
        forms.respondent_id = in_training.respondent_id
        and in_training.is_training
        and respondents.loaded_on <= in_training.loaded_on
