{{ config(materialized='changed_alerts') }}

-- Only searches with a known result count here, as in the label. The paper's rates also count
-- referrals that nobody answered.

with

timed as (
    select
        *,
        -- Shifts begin at 07:00, 15:00 and 23:00.
        (hour(opened_at) + 1) % 24 // 8 as shift,
        hour(opened_at) // 3 as time_band
    from {{ ref('stg_alerts') }}
),

alerts as (
    select * from {{ porchlight.changed_alerts('timed') }}
),

searches as (
    select
        *,
        outcome = 'found' as is_found
    from timed
    where
        outcome in ('found', 'not_found') and outcome_on is not null
        and {{ porchlight.is_in_sight('outcome_on', 360) }}
),

{% set groups = {
    'everywhere': [], 'by_provider': ['provider'], 'by_shift': ['provider', 'shift'],
    'by_time': ['time_band']
} %}
{% for name, columns in groups.items() %}
    {{ name }} as (
        {{ porchlight.windowed_counts(
            points='alerts',
            key='alert_id',
            point_day='opened_on',
            events='searches',
            event_day='outcome_on',
            counts={'searches': 'true', 'finds': 'is_found'},
            window_days=360,
            sharing=columns
        ) }}
    ),
{% endfor %}

nearby as (
    {{ porchlight.neighbourhood_counts(
        points='alerts',
        key='alert_id',
        point_day='opened_on',
        events='searches',
        event_day='outcome_on',
        counts={'searches_{R}m': 'true', 'finds_{R}m': 'is_found'},
        radii_m=[50, 250, 1000],
        windows_days=[360]
    ) }}
),

-- Each rate is pulled towards that of the wider group around it.
rates as (
    select
        {{ porchlight.smoothed_rate('everywhere.finds', 'everywhere.searches', 0.5, 2) }}
            as overall_success,
        {{ porchlight.smoothed_rate('by_time.finds', 'by_time.searches', 'overall_success', 20) }}
            as time_of_day_success,
        {{ porchlight.smoothed_rate(
            'by_provider.finds', 'by_provider.searches', 'overall_success', 10
        ) }} as provider_success,
        {{ porchlight.smoothed_rate(
            'by_shift.finds', 'by_shift.searches', 'provider_success', 10
        ) }} as provider_shift_success,
        {% for radius, wider, weight in [
            (1000, 'provider_success', 20), (250, 'success_1000m', 10), (50, 'success_250m', 5)
        ] %}
            {{ porchlight.smoothed_rate(
                'nearby.finds_%dm' % radius, 'nearby.searches_%dm' % radius, wider, weight
            ) }} as success_{{ radius }}m,
        {% endfor %}
        everywhere.alert_id
    from everywhere
    inner join by_provider on everywhere.alert_id = by_provider.alert_id
    inner join by_shift on everywhere.alert_id = by_shift.alert_id
    inner join by_time on everywhere.alert_id = by_time.alert_id
    inner join nearby on everywhere.alert_id = nearby.alert_id
)

select * exclude (overall_success) from rates
