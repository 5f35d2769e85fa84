with

-- Today's status, not the run's: a death or move-in counts from the next build.
clients as (
    select * from {{ ref('client_timestep') }}
    where is_latest and status = 'active'
),

latest as (
    select * from {{ ref('ranked_lists') }}
    where task = 'chronic'
),

-- Staff never saw a night that was replayed later.
shown as (
    select run_id from {{ source('scored', 'runs') }}
    where status = 'succeeded'
),

history as (
    select * from {{ source('scored', 'scores') }}
    where task = 'chronic' and run_id in (select shown.run_id from shown)
),

previous as (
    select * from history
    where as_of = (
        select max(earlier.as_of) from history as earlier
        where earlier.as_of < (select max(latest.as_of) from latest)
    )
)

select
    latest.rank,
    clients.client_id,
    latest.score,
    latest.flagged,
    latest.flagged and not coalesce(previous.flagged, false) as is_newly_flagged,
    latest.score - previous.score as score_change,
    previous.as_of as previous_as_of,
    runs.model_id <> previous.model_id as is_model_changed,
    {{ porchlight.reason_columns('latest') }},
    clients.stay_days_183d,
    clients.stay_days_365d,
    clients.current_streak_days,
    clients.days_since_last_stay,
    clients.reported_months_homeless,
    clients.reported_times_homeless,
    clients.reported_days_homeless,
    clients.household_size,
    clients.household_id,
    clients.shelter,
    latest.run_id,
    latest.as_of,
    runs.is_stale,
    runs.stale_at,
    runs.is_demo,
    {{ porchlight.chronic_definition() }} as measure
from latest
inner join clients on latest.entity_id = clients.client_id
inner join {{ source('scored', 'runs') }} as runs on latest.run_id = runs.run_id
left join previous on latest.entity_id = previous.entity_id
where latest.rank is not null
order by latest.rank
