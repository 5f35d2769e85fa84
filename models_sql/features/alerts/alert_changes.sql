{{ config(schema='intermediate') }}

-- A table's name stands for its whole row, which the linter does not know.
-- noqa: disable=AL05,RF02

with

alerts as (
    select * exclude (age_days) from {{ ref('stg_alerts') }}
),

news as (
    select
        happened_on as known_on,
        hash(events) as digest
    from {{ ref('stg_alert_events') }} as events
    union all
    select
        opened_on,
        hash(alert_id, opened_at, latitude, longitude) as digest
    from alerts
    union all
    select
        outcome_on,
        hash(alerts) as digest
    from alerts
),

known_by_day as (
    select
        known_on,
        sum(sum(hash(digest))) over (order by known_on) as digest
    from news
    group by known_on
),

words as (
    select sum(hash(listed)) as digest from {{ ref('stg_alert_words') }} as listed
),

-- An alert's features follow from its own row, and from what was known by the end of its day.
versions as (
    select
        alerts.alert_id,
        alerts.opened_on,
        hash(alerts, details, weather, known_by_day.digest, words.digest) as digest
    from alerts
    inner join {{ ref('alert_details') }} as details on alerts.alert_id = details.alert_id
    inner join known_by_day on alerts.opened_on = known_by_day.known_on
    left join {{ ref('weather_daily') }} as weather on alerts.opened_on - 1 = weather.weather_on
    cross join words
)

select
    *,
    {% if porchlight.is_incremental_build() %}
        digest not in (select earlier.digest from {{ this }} as earlier) as has_changed
    {% else %}
        true as has_changed
    {% endif %}
from versions
