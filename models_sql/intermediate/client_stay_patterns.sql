{{ config(materialized='ephemeral') }}

{% set horizon = porchlight.days_setting('chronic_horizon_days') %}

with

stays as (
    select
        *,
        -- The usual break between episodes in studies of shelter use.
        coalesce(days_away >= 30, true) as begins_episode
    from {{ ref('service_spells') }}
    where service = 'stay'
),

counted as (
    select
        steps.client_id,
        steps.as_of,
        steps.step,
        {% for window in [7, 90, 183, 365] %}
            sum({{ porchlight.spell_days('steps.as_of', window) }})::integer
                as stay_days_{{ window }}d,
        {% endfor %}
        sum({{ porchlight.spell_days('steps.as_of', [365 - horizon, 0] | max) }})::integer
            as stay_days_kept_at_horizon,
        max({{ porchlight.spell_days('steps.as_of', 365) }})::integer as longest_streak_365d,
        count(*) filter (where spells.last_on > steps.as_of - 365)::integer as streaks_365d,
        count(*) filter (where spells.begins_episode)::integer as episodes_total,
        count(*) filter (where spells.begins_episode and spells.first_on > steps.as_of - 365)
            as episodes_365d,
        min(spells.first_on) as first_stay_on,
        max(spells.first_on) as streak_began_on,
        max(spells.first_on) filter (where spells.begins_episode) as episode_began_on,
        least(max(spells.last_on), steps.as_of) as last_stay_on
    from {{ ref('client_days') }} as steps
    inner join stays as spells
        on steps.client_id = spells.client_id and steps.as_of >= spells.first_on
    group by steps.client_id, steps.as_of, steps.step
),

-- Each step's last arrival. Of two at one moment, the first by name stands for both.
arrivals as (
    select
        client_id,
        {{ porchlight.step_of('first_on') }} as step,
        min((-epoch_us(started_at), organization, service_type)) as latest
    from {{ ref('service_records') }}
    where service = 'stay' and first_on is not null
    group by all
),

shelters as (
    select
        client_id,
        step,
        latest[2] as shelter,
        latest[3] as shelter_type,
        lead(step) over (partition by client_id order by step) as next_step
    from arrivals
),

patterns as (
    select
        counted.*,
        shelters.shelter,
        shelters.shelter_type,
        (counted.as_of - counted.first_stay_on)::integer as days_since_first_stay,
        (counted.as_of - counted.last_stay_on)::integer as days_since_last_stay,
        case
            when counted.last_stay_on = counted.as_of
                then counted.as_of - counted.streak_began_on + 1
            else 0
        end::integer as current_streak_days,
        case
            when counted.last_stay_on > counted.as_of - 30
                then counted.as_of - counted.episode_began_on + 1
            else 0
        end::integer as current_episode_days
    from counted
    inner join shelters
        on
            counted.client_id = shelters.client_id
            and {{ porchlight.stands_at('shelters', 'counted.step') }}
),

-- Shelters differ in how long they let people stay.
guests as (
    select
        shelter,
        step,
        round(avg(stay_days_365d), 1) as shelter_mean_stay_days
    from patterns
    where stay_days_7d > 0
    group by shelter, step
    having count(*) >= 5
)

select
    patterns.*,
    guests.shelter_mean_stay_days
from patterns
left join guests on patterns.shelter = guests.shelter and patterns.step = guests.step
