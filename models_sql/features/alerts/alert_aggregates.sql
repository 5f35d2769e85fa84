{{ config(materialized='changed_alerts') }}

with

events as (
    select * from {{ ref('stg_alert_events') }}
    where {{ porchlight.is_in_sight('happened_on', porchlight.alert_windows_days() | max) }}
)

{{ porchlight.neighbourhood_counts(
    points=porchlight.changed_alerts(ref('stg_alerts')),
    key='alert_id',
    point_day='opened_on',
    events='events',
    event_day='happened_on',
    counts=porchlight.alert_counts(),
    radii_m=porchlight.alert_radii_m(),
    windows_days=porchlight.alert_windows_days()
) }}
