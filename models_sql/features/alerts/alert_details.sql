select
    alert_id,
    opened_on,
    opened_at,
    latitude,
    longitude,
    location_text,
    appearance_text,
    concerns_text,
    time_seen,
    gender,
    age_group,
    channel,
    reporter,
    provider,
    age_days < 7 as is_recent,
    closed_at is null and outcome is null as is_open,
    time_seen is not null as has_time_seen,
    hour(opened_at)::integer as opened_hour,
    {{ porchlight.cyclic('time_of_day', '(hour(opened_at) + minute(opened_at) / 60) / 24') }},
    {{ porchlight.cyclic('day_of_week', '(isodow(opened_on) - 1) / 7') }},
    {{ porchlight.cyclic('day_of_month', '(day(opened_on) - 1) / day(last_day(opened_on))') }},
    {{ porchlight.cyclic(
        'day_of_year',
        '(dayofyear(opened_on) - 1) / dayofyear(make_date(year(opened_on), 12, 31))'
    ) }}
from {{ ref('stg_alerts') }}
