-- noqa: disable=LT09,AL03
with

records as (
    select * from {{ ref('service_records') }}
),

clients as (
    select * from {{ ref('clients') }}
),

today as (
    select * from {{ ref('client_timestep') }}
    where is_latest
),

open_records as (
    select
        records.*,
        today.status
    from records
    inner join today on records.client_id = today.client_id and records.last_on = today.as_of
    where coalesce(records.ended_at::date > today.as_of, true)
),

first_services as (
    select
        client_id,
        min(started_on) as started_on
    from records
    group by client_id
),

problems (client_id, record_id, started_on, problem, treatment) as (
    select
        client_id, record_id, started_on,
        'Stay open for over a year',
        case
            when status = 'stale' then 'No other record in that year: left off lists and labels'
            else 'Still counted, since the client has other records'
        end
    from open_records
    where service = 'stay' and started_on <= last_on - 365
    union all
    select
        client_id, record_id, started_on,
        'Stay runs past a housing move-in',
        'Ended at the move-in'
    from records
    where cut_short_by = 'move_in'
    union all
    select
        client_id, record_id, started_on,
        'Record runs past the client''s death',
        'Ended at the death'
    from records
    where cut_short_by = 'death' and {{ porchlight.is_timed('service') }}
    union all
    select
        client_id, record_id, started_on,
        'Ends before it starts',
        case when service = 'stay' then 'Counts no stay days' else 'Counts on one day only' end
    from records
    where ended_at < started_at
    union all
    select
        client_id, record_id, started_on,
        'Housing record open while the client is back in shelter',
        'The client counts as not housed'
    from open_records
    where is_move_in and status in ('active', 'stale')
    union all
    select
        clients.client_id, 'client', first_services.started_on,
        'Impossible age: born after the first service, or over 110 years before it',
        'Age left empty'
    from clients
    inner join first_services on clients.client_id = first_services.client_id
    where not {{ porchlight.is_possible_birth('clients.born_on', 'first_services.started_on') }}
)

select
    *,
    (select bool_or(loads.is_demo) from {{ source('raw', 'loads') }} as loads) as is_demo
from problems
order by problem, client_id, record_id
