with

latest as (
    select * from {{ source('scored', 'latest') }}
    where rank is not null or flagged or status = 'incomplete'
),

reasons as (
    select
        run_id,
        entity_id,
        list(wording order by position) filter (where weight > 0) as raising,
        list(wording order by position) filter (where weight < 0) as lowering
    from {{ source('scored', 'explanations') }}
    where method = 'shap' and run_id in (select latest.run_id from latest)
    group by run_id, entity_id
),

-- A task without a time keeps rows of earlier runs on its list.
runs as (
    select * from {{ source('scored', 'runs') }}
    where status = 'succeeded'
    qualify row_number() over (partition by task order by started_at desc) = 1
),

rules as (
    select * from {{ source('scored', 'anchors') }}
    where status = 'met' and flagged
)

select  -- noqa: ST06
    latest.task,
    latest.rank,
    latest.entity_id,
    latest.score,
    latest.flagged,
    latest.status,
    reasons.raising[1] as reason_1,
    reasons.raising[2] as reason_2,
    reasons.raising[3] as reason_3,
    reasons.lowering[1] as reason_against_1,
    reasons.lowering[2] as reason_against_2,
    rules.rule,
    latest.run_id,
    latest.as_of,
    runs.is_stale,
    runs.stale_at,
    runs.is_demo
from latest
inner join runs on latest.task = runs.task
left join reasons on latest.run_id = reasons.run_id and latest.entity_id = reasons.entity_id
left join rules on latest.run_id = rules.run_id and latest.entity_id = rules.entity_id
order by latest.task asc, latest.flagged desc, latest.rank asc nulls last, latest.entity_id asc
