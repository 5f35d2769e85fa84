with

alerts as (
    select
        *,
        opened_at::date as opened_on
    from {{ source('raw', 'alerts') }}
),

span as (
    select * from {{ ref('stg_spans') }}
    where source = 'alerts'
)

select
    alerts.alert_id,
    alerts.opened_at,
    alerts.opened_on,
    alerts.closed_at,
    alerts.latitude,
    alerts.longitude,
    alerts.channel,
    alerts.provider,
    alerts.outcome,
    alerts.gender,
    alerts.age_group,
    alerts.reporter,
    alerts.time_seen,
    alerts.location_text,
    alerts.appearance_text,
    alerts.concerns_text,
    alerts.outcome in ('found', 'not_found', 'referred') as is_referral,
    span.through_on - alerts.opened_on as age_days,
    -- A mistyped closing date must not make an outcome known before its alert exists.
    case
        when alerts.outcome is not null and alerts.closed_at is not null
            then greatest(alerts.closed_at::date, alerts.opened_on)
    end as outcome_on
from alerts
inner join span on alerts.opened_on between span.from_on and span.through_on
