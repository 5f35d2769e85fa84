with

move_ins as (
    select
        client_id,
        started_at as moved_in_at,
        lag(started_at, 1, timestamp '-infinity') over (partition by client_id order by started_at)
            as last_moved_in_at
    from {{ ref('client_services') }}
    where is_move_in
    group by client_id, started_at
),

deaths as (
    select * from {{ ref('clients') }}
    where died_on is not null
),

limited as (
    select
        services.*,
        deaths.died_on,
        case when services.service = 'stay' then move_ins.moved_in_at end as moved_in_at,
        (span.through_on + 1)::timestamp as data_ends_at
    from {{ ref('client_services') }} as services
    cross join {{ ref('client_span') }} as span
    left join deaths on services.client_id = deaths.client_id
    left join move_ins
        on
            services.client_id = move_ins.client_id
            and services.started_at >= move_ins.last_moved_in_at
            and services.started_at < move_ins.moved_in_at
    where services.started_at::date <= span.through_on
),

ended as (
    select
        *,
        least(ended_at, moved_in_at, died_on::timestamp, data_ends_at) as counted_until
    from limited
),

-- A stay counts on each day of which it covers 15 minutes; other services on any that they touch.
dated as (
    select
        *,
        started_at::date as started_on,
        case
            when service <> 'stay' or started_at::time <= time '23:45' then started_at::date
            else started_at::date + 1
        end as first_on,
        case
            when not {{ porchlight.is_timed('service') }} then started_at::date
            when service <> 'stay'
                then greatest(started_at, counted_until - interval 1 microsecond)::date
            when counted_until >= started_at + interval 15 minute
                then (counted_until - interval 15 minute)::date
        end as last_on
    from ended
)

select
    client_id,
    record_id,
    service,
    service_type,
    organization,
    service_reason,
    is_move_in,
    started_at,
    ended_at,
    started_on,
    case when first_on <= last_on then first_on end as first_on,
    case when first_on <= last_on then last_on end as last_on,
    case
        when counted_until = least(ended_at, data_ends_at) then null
        when counted_until = died_on then 'death'
        else 'move_in'
    end as cut_short_by
from dated
