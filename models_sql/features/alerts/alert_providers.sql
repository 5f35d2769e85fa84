{{ config(materialized='changed_alerts') }}

{% set windows = porchlight.provider_windows_days() %}

with

alerts as (
    select * from {{ porchlight.changed_alerts(ref('stg_alerts')) }}
),

provider_days as (
    select
        provider,
        happened_on,
        count_if(is_alert) as alerts,
        count_if(is_referral) as referrals,
        count_if(is_found) as people_found,
        sum(response_seconds) as response_seconds
    from {{ ref('stg_alert_events') }}
    where {{ porchlight.is_in_sight('happened_on', windows | max) }}
    group by provider, happened_on
),

days_before as (
    select
        {% for days in windows %}
            {% set before = '(history ' ~ porchlight.days_before(days) ~ ')' %}
            coalesce(sum(alerts) over {{ before }}, 0)::integer as alerts_{{ days }}d,
            coalesce(sum(referrals) over {{ before }}, 0)::integer as referrals_{{ days }}d,
            coalesce(sum(people_found) over {{ before }}, 0)::integer as found_{{ days }}d,
            sum(response_seconds) over {{ before }} / 3600 as response_hours_{{ days }}d,
        {% endfor %}
        provider,
        happened_on
    from provider_days
    window history as (partition by provider order by happened_on)
)

select
    {% for days in windows %}
        days_before.alerts_{{ days }}d as provider_alerts_{{ days }}d,
        days_before.referrals_{{ days }}d as provider_referrals_{{ days }}d,
        days_before.found_{{ days }}d as provider_found_{{ days }}d,
        days_before.found_{{ days }}d / nullif(days_before.referrals_{{ days }}d, 0)
            as provider_found_rate_{{ days }}d,
        days_before.response_hours_{{ days }}d / nullif(days_before.referrals_{{ days }}d, 0)
            as provider_response_hours_{{ days }}d,
    {% endfor %}
    alerts.alert_id
from alerts
left join days_before
    on alerts.provider = days_before.provider and alerts.opened_on = days_before.happened_on
