with

records as (
    select
        client_id,
        service,
        first_on,
        max(last_on) over (history rows between unbounded preceding and 1 preceding)
            as last_used_on,
        max(last_on) over (history rows between unbounded preceding and unbounded following)
            as final_on
    from {{ ref('service_records') }}
    where first_on is not null and {{ porchlight.is_timed('service') }}
    window history as (partition by client_id, service order by first_on)
)

-- A spell begins after a day away, and ends on the last day of use before the next.
select
    client_id,
    service,
    first_on,
    lead(last_used_on, 1, final_on) over (partition by client_id, service order by first_on)
        as last_on,
    (first_on - 1 - last_used_on)::integer as days_away
from records
where last_used_on is null or first_on > last_used_on + 1
