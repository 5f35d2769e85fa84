with

weather as (
    select * from {{ source('raw', 'weather') }}
),

span as (
    select * from {{ ref('stg_spans') }}
    where source = 'weather'
)

-- Sums of decimals, unlike sums of doubles, do not depend on the order of the rows.
select
    weather.observed_on,
    weather.observed_at_utc is null as is_daily,
    try_cast(weather.temperature_c as decimal(18, 6)) as temperature_c,
    try_cast(weather.temperature_max_c as decimal(18, 6)) as temperature_max_c,
    try_cast(weather.temperature_min_c as decimal(18, 6)) as temperature_min_c,
    try_cast(weather.precipitation_mm as decimal(18, 6)) as precipitation_mm,
    try_cast(weather.precipitation_probability as decimal(18, 6)) as precipitation_probability,
    try_cast(weather.snow_mm as decimal(18, 6)) as snow_mm,
    try_cast(weather.wind_speed_ms as decimal(18, 6)) as wind_speed_ms,
    try_cast(weather.wind_gust_ms as decimal(18, 6)) as wind_gust_ms
from weather
inner join span on weather.observed_on between span.from_on and span.through_on
