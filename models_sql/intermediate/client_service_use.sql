{{ config(materialized='ephemeral') }}

{% set step = porchlight.days_setting('chronic_step_days') %}

with

spells as (
    select
        client_id,
        service,
        first_on,
        last_on
    from {{ ref('service_spells') }}
    union all
    select
        client_id,
        service,
        first_on,
        last_on
    from {{ ref('service_records') }}
    where service in {{ porchlight.counted_services() }}
),

-- The data's last day falls inside a step. Its row has six steps of its own, which end on that day.
grids as (
    select
        false as is_latest,
        0 as days_early,
        date '-infinity' as from_on
    union all
    select
        true as is_latest,
        ({{ porchlight.end_of_step(porchlight.step_of('through_on')) }} - through_on)::integer
            as days_early,
        through_on - {{ 6 * step - 1 }} as from_on
    from {{ ref('client_span') }}
),

pieces as (
    select
        spells.*,
        grids.*,
        unnest(generate_series(
            {{ porchlight.step_of('greatest(spells.first_on, grids.from_on) + grids.days_early') }},
            {{ porchlight.step_of('spells.last_on + grids.days_early') }}
        ))::integer as step
    from spells
    inner join grids on spells.last_on >= grids.from_on
),

counted as (
    select
        *,
        {{ porchlight.spell_days(porchlight.end_of_step('step') ~ ' - days_early', step) }} as uses
    from pieces as spells
),

by_step as (
    select
        client_id,
        is_latest,
        {% for service, name in porchlight.service_columns().items() %}
            sum(case when service = '{{ service }}' then uses else 0 end)::integer as {{ name }},
        {% endfor %}
        step
    from counted
    group by client_id, is_latest, step
)

select
    *,
    {% for name in porchlight.service_columns().values() %}
        (sum({{ name }}) over history)::integer as {{ name }}_total,
    {% endfor %}
    lead(step) over history as next_step
from by_step
window history as (partition by client_id, is_latest order by step)
