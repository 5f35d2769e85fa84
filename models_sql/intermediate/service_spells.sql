with

records as (
    select
        client_id,
        service,
        first_on,
        max(last_on) as last_on,
        count(*) as record_count,
        {{ porchlight.is_timed('service') }} as is_timed
    from {{ ref('service_records') }}
    where first_on is not null and service <> 'other'
    group by client_id, service, first_on
),

gaps as (
    select
        *,
        first_on - 1 - max(last_on) over (
            partition by client_id, service order by first_on
            rows between unbounded preceding and 1 preceding
        ) as days_away
    from records
    where is_timed
),

numbered as (
    select
        *,
        count(*) filter (where days_away > 0)
            over (partition by client_id, service order by first_on) as spell_number
    from gaps
)

select
    client_id,
    service,
    min(first_on) as first_on,
    max(last_on) as last_on,
    1 as uses_per_day,
    arg_min_null(days_away, first_on)::integer as days_away
from numbered
group by client_id, service, spell_number
union all
select
    client_id,
    service,
    first_on,
    last_on,
    record_count::integer as uses_per_day,
    null as days_away
from records
where not is_timed
