{% set carry_days = 7 %}
{% set figures = [
    'temperature_max_c', 'temperature_min_c', 'temperature_mean_c',
    'precipitation_probability_max', 'precipitation_probability_min', 'precipitation_mm',
    'has_snow', 'wind_speed_mean_ms', 'wind_gust_max_ms'
] %}

with

-- Up to two rows a day: one from its daily reading, one from its hourly ones.
summaries as (
    select
        observed_on,
        is_daily,
        max(coalesce(temperature_max_c, if(is_daily, null, temperature_c)))::double
            as temperature_max_c,
        min(coalesce(temperature_min_c, if(is_daily, null, temperature_c)))::double
            as temperature_min_c,
        avg(temperature_c) as temperature_mean_c,
        max(precipitation_probability)::double as precipitation_probability_max,
        min(precipitation_probability)::double as precipitation_probability_min,
        sum(precipitation_mm)::double as precipitation_mm,
        max(snow_mm) > 0 as has_snow,
        avg(wind_speed_ms) as wind_speed_mean_ms,
        max(wind_gust_ms)::double as wind_gust_max_ms
    from {{ ref('stg_weather') }}
    group by observed_on, is_daily
),

-- The daily reading comes first, since the hourly ones may cover only part of the day.
merged as (
    select
        {% for figure in figures %}
            arg_max({{ figure }}, is_daily) as {{ figure }},
        {% endfor %}
        observed_on
    from summaries
    group by observed_on
),

observed as (
    select
        * replace (
            coalesce(temperature_mean_c, (temperature_max_c + temperature_min_c) / 2)
                as temperature_mean_c
        )
    from merged
),

days as (
    select distinct observed_on + unnest(range({{ carry_days }} + 1))::integer as weather_on
    from observed
)

-- arg_max passes over nulls, so each figure is carried forward on its own.
select
    {% for figure in figures %}
        arg_max(observed.{{ figure }}, observed.observed_on) as {{ figure }},
    {% endfor %}
    days.weather_on
from days
inner join observed
    on observed.observed_on between days.weather_on - {{ carry_days }} and days.weather_on
group by days.weather_on
