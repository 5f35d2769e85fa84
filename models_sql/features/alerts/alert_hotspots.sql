{{ config(materialized='changed_alerts') }}

with

alerts as (
    select * from {{ porchlight.changed_alerts(ref('stg_alerts')) }}
),

hotspots as (
    select
        latitude,
        longitude,
        min(outcome_on) as known_on
    from {{ ref('stg_alerts') }}
    where outcome = 'hotspot'
    group by latitude, longitude
),

nearest as (
    {{ porchlight.distance_to_nearest(
        points='alerts',
        key='alert_id',
        point_day='opened_on',
        events='hotspots',
        event_day='known_on',
        radius_m=porchlight.alert_radii_m() | max
    ) }}
)

select
    alerts.alert_id,
    {% for radius in porchlight.alert_radii_m() %}
        case
            when alerts.latitude is not null and alerts.longitude is not null
                then coalesce(nearest.distance_m <= {{ radius }}, false)
        end as hotspot_within_{{ radius }}m,
    {% endfor %}
    nearest.distance_m as hotspot_distance_m
from alerts
inner join nearest on alerts.alert_id = nearest.alert_id
