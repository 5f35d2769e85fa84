{# A screening task's list. It starts from the forms, so a disclosure shows before any run. #}
{% macro screening_list(task) %}
with

forms as (
    select respondent_id, is_training, loaded_on, always_flag_reason
    from {{ ref('survey') }}
    where is_latest
),

latest as (
    select * from {{ source('scored', 'latest') }}
    where task = '{{ task }}'
),

last_run as (
    select * from {{ source('scored', 'runs') }}
    where task = '{{ task }}' and status = 'succeeded'
    order by started_at desc
    limit 1
),

rules as (
    select run_id, entity_id, rule from {{ source('scored', 'anchors') }}
    where task = '{{ task }}' and status = 'met' and flagged
)

select
    latest.rank,
    forms.respondent_id,
    case
        when forms.always_flag_reason is not null then 'always_flagged'
        else coalesce(latest.status, 'not_scored')
    end as status,
    forms.always_flag_reason is not null or latest.flagged as flagged,
    forms.always_flag_reason,
    latest.score,
    rules.rule,
    not forms.is_training as is_new_arrival,
    forms.loaded_on,
    latest.run_id,
    latest.as_of,
    last_run.is_stale,
    last_run.stale_at,
    last_run.is_demo
from forms
left join last_run on true
-- A low score for an earlier form says nothing about a new one.
left join latest
    on forms.respondent_id = latest.entity_id and (latest.flagged or forms.loaded_on <= last_run.as_of)
left join rules on latest.run_id = rules.run_id and latest.entity_id = rules.entity_id
order by
    -- Arrivals come first, except that no disclosure stands below a form that was not flagged.
    case
        when forms.always_flag_reason is not null then if(forms.is_training, 3, 1)
        when not forms.is_training then if(latest.flagged is false, 4, 2)
        else 5
    end,
    case when not forms.is_training then forms.loaded_on end desc,
    latest.rank,
    forms.respondent_id
{% endmacro %}
