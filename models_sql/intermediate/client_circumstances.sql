{{ config(materialized='ephemeral') }}

{# Lists of what stood on the day, and lists of all that had been recorded by then. #}
{% set current_lists = {
    'income_type': 'income_types',
    'expense_type': 'expense_types',
    'expense_necessity': 'expense_necessities',
} %}
{% set lists = dict(
    current_lists,
    service_type='service_types',
    organization='organizations',
    service_reason='service_reasons',
    restriction_reason='restriction_reasons',
    health_issue='health_issues',
    contributing_factor='contributing_factors',
    life_event='life_events',
    prescreen_period='prescreen_periods',
    behavioural_factor='behavioural_factors',
    severity='behaviour_severities',
    relationship='relationships',
    education_level='education_levels'
) %}
{% set latest_words = ['expense_frequency', 'household', 'prior_situation', 'exit_destination'] %}
{% set latest_amounts = [
    'spdat_score', 'reported_months_homeless', 'reported_times_homeless',
    'reported_days_homeless', 'disabling_condition',
] %}
{% set sums = ['monthly_income', 'monthly_expenses'] %}
{% set ending = current_lists | list + sums + ['expense_frequency'] %}

with

services as (
    select
        client_id,
        service_type,
        organization,
        service_reason,
        min(started_on) as started_on
    from {{ ref('service_records') }}
    group by all
),

facts as (
    select
        client_id,
        kind,
        wording,
        amount,
        coalesce(started_on, date '0001-01-01') as started_on,
        case when kind in {{ ending }} then ended_on end as ended_on
    from {{ ref('client_facts') }}
    {% for kind in ['service_type', 'organization', 'service_reason'] %}
        union all
        select
            client_id,
            '{{ kind }}' as kind,
            {{ kind }} as wording,
            null as amount,
            min(started_on) as started_on,
            null as ended_on
        from services
        where {{ kind }} is not null
        group by client_id, {{ kind }}
    {% endfor %}
),

-- Each fact holds from its first step until, but not at, another.
spans as (
    select
        facts.*,
        {{ porchlight.step_of('greatest(facts.started_on, span.from_on)') }} as step,
        case
            when facts.ended_on <= span.through_on
                then {{ porchlight.step_of('greatest(facts.ended_on, span.from_on)') }}
        end as until_step
    from facts
    cross join {{ ref('client_span') }} as span
    where facts.started_on <= span.through_on
),

change_steps as (
    select
        client_id,
        step
    from spans
    union distinct
    select
        client_id,
        until_step as step
    from spans
    where until_step is not null
),

changes as (
    select
        *,
        lead(step) over (partition by client_id order by step) as next_step
    from change_steps
),

standing as (
    select
        changes.*,
        spans.kind,
        spans.wording,
        spans.amount,
        spans.started_on
    from changes
    inner join spans on changes.client_id = spans.client_id and changes.step >= spans.step
    where spans.until_step is null or spans.until_step > changes.step
)

select
    client_id,
    step,
    next_step,
    {% for kind, name in lists.items() %}
        coalesce(list_sort(list_distinct(list(wording) filter (where kind = '{{ kind }}'))), [])
            as {{ name }},
    {% endfor %}
    {% for kind in sums %}
        round(sum(amount) filter (where kind = '{{ kind }}'), 2) as {{ kind }},
    {% endfor %}
    {% for kind in latest_amounts %}
        (max((started_on, amount)) filter (where kind = '{{ kind }}'))[2] as {{ kind }},
    {% endfor %}
    {% for kind in latest_words %}
        (max((started_on, wording)) filter (where kind = '{{ kind }}'))[2] as {{ kind }},
    {% endfor %}
    bool_or(kind = 'diagnosed_issue') as has_diagnosed_issue,
    bool_or(kind = 'self_reported_issue') as has_self_reported_issue,
    bool_or(kind = 'suspected_issue') as has_suspected_issue
from standing
group by client_id, step, next_step
