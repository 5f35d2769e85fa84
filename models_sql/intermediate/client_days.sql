with

records as (
    select * from {{ ref('service_records') }}
),

calendar as (
    select
        through_on,
        from_on + unnest(range(through_on - from_on + 1))::integer as as_of
    from {{ ref('client_span') }}
),

steps as (
    select
        as_of,
        as_of = through_on as is_latest
    from calendar
    where
        (as_of - date '2000-01-01') % {{ porchlight.days_setting('chronic_step_days') }} = 0
        or as_of = through_on
),

-- How far the records begun by each day reach. Nothing below looks past as_of.
reach as (
    select
        client_id,
        started_on,
        min(started_on) over so_far as first_service_on,
        max(max(coalesce(last_on, started_on))) over so_far as served_until,
        max(max(last_on) filter (where is_move_in)) over so_far as housed_until,
        max(max(started_on) filter (where is_move_in)) over so_far as moved_in_on,
        max(max(started_on) filter (where service = 'stay' and first_on = started_on))
            over so_far as last_arrival_on
    from records
    group by client_id, started_on
    window so_far as (partition by client_id order by started_on)
),

stays as (
    select * from {{ ref('service_spells') }}
    where service = 'stay'
),

exits as (
    select
        client_id,
        started_on as exited_on,
        bool_or(wording = 'Permanent housing') as is_to_housing
    from {{ ref('client_facts') }}
    where kind = 'exit_destination'
    group by client_id, started_on
),

candidates as (
    select
        clients.client_id,
        clients.died_on,
        steps.as_of,
        steps.is_latest
    from {{ ref('clients') }} as clients
    cross join steps
),

served as (
    select
        candidates.*,
        reach.first_service_on,
        reach.housed_until,
        reach.moved_in_on,
        reach.last_arrival_on,
        greatest(candidates.as_of - reach.served_until, 0) as days_since_last_service
    from candidates
    asof inner join reach
        on candidates.client_id = reach.client_id and candidates.as_of >= reach.started_on
    where reach.served_until > candidates.as_of - 365
),

placed as (
    select
        served.*,
        case when exits.is_to_housing then exits.exited_on end as left_for_housing_on,
        case when stays.last_on is not null then least(stays.last_on, served.as_of) end
            as last_stay_on
    from served
    asof left join stays on served.client_id = stays.client_id and served.as_of >= stays.first_on
    asof left join exits on served.client_id = exits.client_id and served.as_of >= exits.exited_on
),

housing as (
    select
        *,
        -- A housing record that nobody closed must not hide someone who is back in shelter.
        coalesce(last_stay_on > greatest(moved_in_on, as_of - 30), false) as is_back_in_shelter,
        coalesce(housed_until >= as_of, false) as has_housing_record,
        left_for_housing_on > coalesce(last_arrival_on, date '0001-01-01') as has_left_for_housing
    from placed
)

select
    housing.client_id,
    housing.as_of,
    housing.is_latest,
    housing.first_service_on,
    housing.days_since_last_service::integer as days_since_last_service,
    case
        when housing.died_on <= housing.as_of then 'deceased'
        when housing.has_housing_record and not housing.is_back_in_shelter then 'housed'
        when housing.has_left_for_housing then 'housed'
        when housing.days_since_last_service >= 90 then 'inactive'
        when stale.client_id is not null then 'stale'
        else 'active'
    end as status
from housing
left join {{ ref('stale_spells') }} as stale
    on
        housing.client_id = stale.client_id
        and housing.as_of between stale.first_on and stale.last_on
