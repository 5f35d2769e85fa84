{% set stay_counts = [
    'stay_days_7d', 'stay_days_90d', 'stay_days_183d', 'stay_days_365d',
    'stay_days_kept_at_horizon', 'current_streak_days', 'longest_streak_365d', 'streaks_365d',
    'current_episode_days', 'episodes_365d', 'episodes_total',
] %}

select
    steps.client_id,
    steps.as_of,
    steps.is_latest,
    coalesce(news.status, steps.status) as status,
    coalesce(stays.stay_days_365d, 0) >= {{ porchlight.days_setting('chronic_threshold_days') }}
        as is_chronic,
    {% for name in porchlight.service_columns().values() %}
        {% for part in ['total', 0, 1, 2, 3, 4, 5] %}
            steps.{{ name }}_{{ part }},
        {% endfor %}
    {% endfor %}
    {% for name in stay_counts %}
        coalesce(stays.{{ name }}, 0) as {{ name }},
    {% endfor %}
    stays.days_since_first_stay,
    stays.days_since_last_stay,
    stays.shelter,
    stays.shelter_type,
    stays.shelter_mean_stay_days,
    steps.days_since_last_service,
    steps.status = 'housed' as is_housed,
    circumstances.*  -- noqa: AM04
    exclude (client_id, step, next_step, household, disabling_condition),  -- noqa: RF02
    circumstances.household as household_id,
    circumstances.disabling_condition = 1 as has_disabling_condition,
    coalesce(households.members, 1) as household_size,
    -- A family on record may have only one member who is a client.
    coalesce(households.members > 1, false)
    or not list_has_all(['Head of household'], circumstances.relationships)
        as has_family,
    case
        when {{ porchlight.is_possible_birth('clients.born_on', 'steps.first_service_on') }}
            then date_sub('year', clients.born_on, steps.as_of)::integer
    end as age_years,
    clients.weight_kg,
    clients.veteran_status,
    clients.gender,
    clients.race,
    clients.indigenous_status,
    clients.citizenship
from {{ ref('client_service_counts') }} as steps
inner join {{ ref('clients') }} as clients on steps.client_id = clients.client_id
-- Only the last day's rows, which no model learns from, look ahead.
left join {{ ref('client_news') }} as news on steps.client_id = news.client_id and steps.is_latest
left join {{ ref('client_stay_patterns') }} as stays
    on steps.client_id = stays.client_id and steps.as_of = stays.as_of
left join {{ ref('client_circumstances') }} as circumstances
    on
        steps.client_id = circumstances.client_id
        and {{ porchlight.stands_at('circumstances', 'steps.step') }}
left join {{ ref('household_sizes') }} as households
    on
        circumstances.household = households.household_id
        and steps.as_of >= households.joined_on
        and steps.as_of < households.grew_on
