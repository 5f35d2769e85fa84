{{ config(materialized='ephemeral') }}

{% set step = porchlight.days_setting('chronic_step_days') %}

with

by_service as (
    select
        steps.client_id,
        steps.as_of,
        spells.service,
        {% for back in range(6) %}
            sum(
                spells.uses_per_day
                * {{ porchlight.spell_days('steps.as_of - ' ~ back * step, step) }}
            )::integer as uses_{{ back }},
        {% endfor %}
        sum(
            spells.uses_per_day * (least(spells.last_on, steps.as_of) - spells.first_on + 1)
        )::integer as uses_total
    from {{ ref('client_days') }} as steps
    left join {{ ref('service_spells') }} as spells
        on steps.client_id = spells.client_id and steps.as_of >= spells.first_on
    group by steps.client_id, steps.as_of, spells.service
)

select
    {% for service in porchlight.timed_services() + porchlight.counted_services() %}
        {% set name = service ~ '_days' if service in porchlight.timed_services() else service %}
        {% for part in ['total', 0, 1, 2, 3, 4, 5] %}
            max(case when service = '{{ service }}' then uses_{{ part }} else 0 end)
                as {{ name }}_{{ part }},
        {% endfor %}
    {% endfor %}
    client_id,
    as_of
from by_service
group by client_id, as_of
