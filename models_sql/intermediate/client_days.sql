{% set latest = [
    'served_until', 'moved_in_on', 'housed_until', 'arrived_on', 'stayed_until', 'exited_on',
    'left_for_housing_on',
] %}

with

span as (
    select * from {{ ref('client_span') }}
),

events as (
    select
        client_id,
        started_on as known_on,
        started_on,
        coalesce(last_on, started_on) as served_until,
        case when is_move_in then started_on end as moved_in_on,
        case when is_move_in then last_on end as housed_until,
        case when service = 'stay' and first_on = started_on then started_on end as arrived_on
    from {{ ref('service_records') }}
    union all by name
    select
        client_id,
        first_on as known_on,
        last_on as stayed_until
    from {{ ref('service_spells') }}
    where service = 'stay'
    union all by name
    select
        client_id,
        started_on as known_on,
        started_on as exited_on,
        case when wording = 'Permanent housing' then started_on end as left_for_housing_on
    from {{ ref('client_facts') }}
    where kind = 'exit_destination'
),

by_step as (
    select
        events.client_id,
        {{ porchlight.step_of('greatest(events.known_on, span.from_on)') }} as step,
        {% for name in latest %}
            max(events.{{ name }}) as {{ name }},
        {% endfor %}
        min(events.started_on) as first_service_on
    from events
    cross join span
    where events.known_on <= span.through_on
    group by all
),

-- What was known at each step with news. Nothing below looks past as_of.
so_far as (
    select
        client_id,
        step,
        min(first_service_on) over history as first_service_on,
        {% for name in latest %}
            max({{ name }}) over history as {{ name }},
        {% endfor %}
        lead(step) over history as next_step
    from by_step
    window history as (partition by client_id order by step)
),

-- That stands until the next news, or for a year after the last service.
repeated as (
    select
        so_far.* exclude (step),  -- noqa: RF02
        span.through_on,
        unnest(range(so_far.step, least(
            so_far.next_step,
            {{ porchlight.step_of('least(so_far.served_until + 365, span.through_on)') }} + 1
        )))::integer as step
    from so_far
    cross join span
),

dated as (
    select
        *,
        least({{ porchlight.end_of_step('step') }}, through_on) as as_of
    from repeated
),

housing as (
    select
        *,
        -- A housing record that nobody closed must not hide someone who is back in shelter.
        coalesce(as_of > moved_in_on and stayed_until > greatest(moved_in_on, as_of - 30), false)
            as is_back_in_shelter,
        left_for_housing_on = exited_on and coalesce(exited_on > arrived_on, true)
            as has_left_for_housing
    from dated
    where served_until > as_of - 365
)

select
    housing.client_id,
    housing.as_of,
    housing.step,
    housing.first_service_on,
    housing.as_of = housing.through_on as is_latest,
    greatest(housing.as_of - housing.served_until, 0)::integer as days_since_last_service,
    case
        when clients.died_on <= housing.as_of then 'deceased'
        when housing.housed_until >= housing.as_of and not housing.is_back_in_shelter then 'housed'
        when housing.has_left_for_housing then 'housed'
        when housing.as_of - housing.served_until >= 90 then 'inactive'
        when stale.client_id is not null then 'stale'
        else 'active'
    end as status
from housing
inner join {{ ref('clients') }} as clients on housing.client_id = clients.client_id
left join {{ ref('stale_spells') }} as stale
    on
        housing.client_id = stale.client_id
        and housing.as_of between stale.first_on and stale.last_on
