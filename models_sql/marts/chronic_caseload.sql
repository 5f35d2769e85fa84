with

clients as (
    select * from {{ ref('client_timestep') }}
    where status not in ('deceased', 'stale')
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
        1.96 * sqrt(sum(latest.score * (1 - latest.score))) as chance_margin
    from {{ source('scored', 'latest') }} as latest
    inner join clients on latest.entity_id = clients.client_id and clients.is_latest
    inner join {{ source('scored', 'runs') }} as runs on latest.run_id = runs.run_id
    where latest.task = 'chronic'
    group by latest.as_of, runs.is_stale, runs.is_demo
),

past_changes as (
    select sum(labels.label) - count(*) filter (where clients.is_chronic) as growth
    from clients
    inner join {{ ref('chronic') }} as labels
        on clients.client_id = labels.client_id and clients.as_of = labels.as_of
    group by clients.as_of
),

history as (
    select 1.96 * sqrt(avg(growth * growth)) as margin from past_changes
),

-- Scores can all err the same way, so the interval also spans a forecast that does not use them.
bounds as (
    select
        sums.*,
        least(sums.expected - sums.chance_margin, sums.chronic_now - history.margin) as low,
        greatest(sums.expected + sums.chance_margin, sums.chronic_now + history.margin) as high
    from sums
    cross join history
)

select
    as_of,
    people,
    is_stale,
    is_demo,
    as_of + {{ porchlight.days_setting('chronic_horizon_days') }} as forecast_on,
    case when chronic_now not between 1 and 4 then chronic_now end as chronic_now,
    round(expected, 1) as expected,
    case when expected is not null then greatest(floor(low), 0) end::integer as low,
    case when expected is not null then least(ceil(high), people) end::integer as high,
    round(expected_new, 1) as expected_new,
    {{ porchlight.chronic_definition() }} as measure
from bounds
