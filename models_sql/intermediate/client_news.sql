{{ config(materialized='ephemeral') }}

with

events as (
    select
        client_id,
        started_at::date as happened_on,
        is_move_in as is_housed
    from {{ ref('client_services') }}
    where is_move_in or service = 'stay'
    union all
    select
        client_id,
        started_on as happened_on,
        true as is_housed
    from {{ ref('client_facts') }}
    where kind = 'exit_destination' and wording = 'Permanent housing'
),

-- A move-in beyond the horizon is no reason to pass someone over, and may be a mistyped year.
housed as (
    select events.client_id
    from events
    cross join {{ ref('client_span') }} as span
    where
        events.happened_on - span.through_on
        between 1 and {{ porchlight.days_setting('chronic_horizon_days') }}
    group by events.client_id
    having arg_max(events.is_housed, (events.happened_on, events.is_housed))
)

select
    clients.client_id,
    case when clients.died_on is not null then 'deceased' else 'housed' end as status
from {{ ref('clients') }} as clients
left join housed on clients.client_id = housed.client_id
where clients.died_on is not null or housed.client_id is not null
