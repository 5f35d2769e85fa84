with

clients as (
    select * from {{ ref('client_timestep') }}
    where is_latest and status not in ('deceased', 'stale')
),

sums as (
    select
        latest.as_of,
        runs.is_stale,
        runs.is_demo,
        count(*)::integer as people,
        count(*) filter (where clients.is_chronic)::integer as chronic_now,
        sum(latest.score) as expected,
        sum(latest.score * (not clients.is_chronic)::integer) as expected_new,
        -- The spread of a sum of independent outcomes, each with its own chance.
        1.96 * sqrt(sum(latest.score * (1 - latest.score))) as margin
    from {{ source('scored', 'latest') }} as latest
    inner join clients on latest.entity_id = clients.client_id
    inner join {{ source('scored', 'runs') }} as runs on latest.run_id = runs.run_id
    where latest.task = 'chronic'
    group by latest.as_of, runs.is_stale, runs.is_demo
)

select
    as_of,
    as_of + {{ porchlight.days_setting('chronic_horizon_days') }} as forecast_on,
    people,
    case when chronic_now not between 1 and 4 then chronic_now end as chronic_now,
    round(expected, 1) as expected,
    case when margin is not null then greatest(floor(expected - margin), 0) end::integer as low,
    case when margin is not null then least(ceil(expected + margin), people) end::integer as high,
    round(expected_new, 1) as expected_new,
    is_stale,
    is_demo,
    {{ porchlight.chronic_definition() }} as measure
from sums
