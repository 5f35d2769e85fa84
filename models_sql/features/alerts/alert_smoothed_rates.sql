{{ config(materialized='changed_alerts') }}

{% set weight = var('alert_smoothing_referrals') %}

with

days as (
    select
        happened_on,
        count_if(is_referral) as referrals,
        count_if(is_found) as people_found
    from {{ ref('stg_alert_events') }}
    group by happened_on
),

-- One more find and one more miss keep the rate defined from the first day.
priors as (
    select
        happened_on,
        (coalesce(sum(people_found) over last_360d, 0) + 1)
        / (coalesce(sum(referrals) over last_360d, 0) + 2) as found_rate
    from days
    window last_360d as (order by happened_on {{ porchlight.days_before(360) }})
)

select
    alerts.alert_id,
    {% for days in porchlight.provider_windows_days() %}
        {{ porchlight.smoothed_rate(
            'coalesce(providers.provider_found_%dd, 0)' % days,
            'coalesce(providers.provider_referrals_%dd, 0)' % days,
            'priors.found_rate',
            weight
        ) }} as provider_smoothed_found_rate_{{ days }}d,
    {% endfor %}
    {% for radius in porchlight.alert_radii_m() %}
        {% for days in porchlight.alert_windows_days() %}
            {{ porchlight.smoothed_rate(
                'nearby.found_%dm_%dd' % (radius, days),
                'nearby.referrals_%dm_%dd' % (radius, days),
                'priors.found_rate',
                weight
            ) }} as smoothed_found_rate_{{ radius }}m_{{ days }}d,
        {% endfor %}
    {% endfor %}
    priors.found_rate as overall_smoothed_found_rate_360d
from {{ porchlight.changed_alerts(ref('stg_alerts')) }} as alerts
inner join priors on alerts.opened_on = priors.happened_on
inner join {{ ref('alert_providers') }} as providers on alerts.alert_id = providers.alert_id
inner join {{ ref('alert_aggregates') }} as nearby on alerts.alert_id = nearby.alert_id
