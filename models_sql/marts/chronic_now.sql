select
    client_id,
    stay_days_365d,
    current_streak_days,
    days_since_last_stay,
    reported_months_homeless,
    reported_times_homeless,
    reported_days_homeless,
    household_size,
    household_id,
    shelter,
    as_of,
    (
        select arg_max(runs.is_stale, runs.started_at) from {{ source('scored', 'runs') }} as runs
        where runs.task = 'chronic' and runs.status = 'succeeded'
    ) as is_stale,
    (select bool_or(loads.is_demo) from {{ source('raw', 'loads') }} as loads) as is_demo,
    {{ porchlight.chronic_definition() }} as measure
from {{ ref('client_timestep') }}
where is_latest and is_chronic and status = 'active'
order by stay_days_365d desc, client_id asc
