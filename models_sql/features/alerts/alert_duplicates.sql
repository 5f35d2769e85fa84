{{ config(materialized='changed_alerts') }}

with

-- Alerts raised at the same moment go by id, so that one of them is the original.
alerts as (
    select
        alert_id,
        opened_at,
        latitude,
        longitude,
        row_number() over (order by opened_at, alert_id) as arrival
    from {{ ref('stg_alerts') }}
    where {{ porchlight.is_in_sight('opened_on', 7) }}
),

nearby as (
    {{ porchlight.previous_nearby('alerts', key='alert_id', position='arrival', radius_m=50) }}
)

select
    alerts.alert_id,
    originals.alert_id as possible_duplicate_of,
    case
        when alerts.latitude is not null and alerts.longitude is not null
            then originals.alert_id is not null
    end as is_possible_duplicate
from alerts
inner join nearby on alerts.alert_id = nearby.alert_id
left join alerts as originals
    on
        nearby.previous_position = originals.arrival
        and alerts.opened_at - interval 7 day <= originals.opened_at
