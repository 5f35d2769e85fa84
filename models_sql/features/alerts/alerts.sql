{{ config(materialized='changed_alerts') }}

-- The columns depend on the variables, so they cannot be listed.
-- noqa: disable=AM04,RF02
select
    details.*,
    duplicates.* exclude (alert_id),
    texts.* exclude (alert_id),
    weather.* exclude (weather_on),
    hotspots.* exclude (alert_id),
    providers.* exclude (alert_id),
    smoothed_rates.* exclude (alert_id),
    track_record.* exclude (alert_id),
    aggregates.* exclude (alert_id)
from {{ porchlight.changed_alerts(ref('alert_details')) }} as details
inner join {{ ref('alert_duplicates') }} as duplicates on details.alert_id = duplicates.alert_id
inner join {{ ref('alert_text') }} as texts on details.alert_id = texts.alert_id
-- The alert's own day is not over when it is scored.
left join {{ ref('weather_daily') }} as weather on details.opened_on - 1 = weather.weather_on
inner join {{ ref('alert_hotspots') }} as hotspots on details.alert_id = hotspots.alert_id
inner join {{ ref('alert_providers') }} as providers on details.alert_id = providers.alert_id
inner join {{ ref('alert_smoothed_rates') }} as smoothed_rates
    on details.alert_id = smoothed_rates.alert_id
inner join {{ ref('alert_track_record') }} as track_record
    on details.alert_id = track_record.alert_id
inner join {{ ref('alert_aggregates') }} as aggregates on details.alert_id = aggregates.alert_id
