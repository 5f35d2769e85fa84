{{ config(materialized='ephemeral') }}

select
    {% for name in porchlight.service_columns().values() %}
        coalesce(totals.{{ name }}_total, 0) as {{ name }}_total,
        {% for back in range(6) %}
            coalesce(uses_{{ back }}.{{ name }}, 0) as {{ name }}_{{ back }},
        {% endfor %}
    {% endfor %}
    steps.*  -- noqa: AM04
from {{ ref('client_days') }} as steps
left join {{ ref('client_service_use') }} as totals
    on
        steps.client_id = totals.client_id
        and not totals.is_latest
        and {{ porchlight.stands_at('totals', 'steps.step') }}
{% for back in range(6) %}
    left join {{ ref('client_service_use') }} as uses_{{ back }}
        on
            steps.client_id = uses_{{ back }}.client_id
            and steps.is_latest = uses_{{ back }}.is_latest
            and steps.step - {{ back }} = uses_{{ back }}.step
{% endfor %}
