with

alerts as (
    select * from {{ ref('stg_alerts') }}
),

openings as (
    select
        alert_id,
        opened_on as happened_on,
        latitude,
        longitude,
        channel,
        provider,
        true as is_alert,
        false as is_referral,
        false as is_found,
        null as response_seconds
    from alerts
),

referrals as (
    select
        alert_id,
        outcome_on as happened_on,
        latitude,
        longitude,
        channel,
        provider,
        false as is_alert,
        true as is_referral,
        outcome = 'found' as is_found,
        -- A closing date without a time is midnight, which may be before the alert opened.
        greatest(date_diff('second', opened_at, closed_at), 0) as response_seconds
    from alerts
    where is_referral and outcome_on is not null
)

select * from openings
union all
select * from referrals
