-- noqa: disable=RF03
-- A table, so that its lists have left memory before the feature table's joins need it.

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
{% set issues = ['diagnosed_issue', 'self_reported_issue', 'suspected_issue'] %}
{% set kinds = lists | list + sums + latest_amounts + latest_words + issues %}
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

-- DuckDB cannot spill the lists that it is gathering, so it gathers only one for each client.
histories as (
    select
        client_id,
        list(struct_pack(kind, wording, amount, started_on, step, until_step)) as notes
    from spans
    group by client_id
),

by_kind as (
    select
        client_id,
        {% for kind in kinds %}
            list_filter(notes, lambda note: note.kind = '{{ kind }}') as {{ kind }},
        {% endfor %}
        list_sort(list_distinct(flatten(
            list_transform(notes, lambda note: [note.step, note.until_step])
        ))) as steps
    from histories
),

changes as (
    select
        * exclude (steps),
        unnest(steps) as step,
        unnest(steps[2:]) as next_step
    from by_kind
),

standing as (
    select
        client_id,
        {% for kind in kinds %}
            list_filter(
                {{ kind }},
                lambda note: note.step <= step and coalesce(note.until_step > step, true)
            ) as {{ kind }},
        {% endfor %}
        step,
        next_step
    from changes
)

select
    client_id,
    {% for kind, name in lists.items() %}
        list_sort(list_distinct(list_transform({{ kind }}, lambda note: note.wording)))
            as {{ name }},
    {% endfor %}
    {% for kind in sums %}
        round(list_sum(list_transform({{ kind }}, lambda note: note.amount)), 2) as {{ kind }},
    {% endfor %}
    {% for kind in latest_amounts + latest_words %}
        {% set part = 'wording' if kind in latest_words else 'amount' %}
        list_max(list_transform({{ kind }}, lambda note: (note.started_on, note.{{ part }})))[2]
            as {{ kind }},
    {% endfor %}
    {% for kind in issues %}
        len({{ kind }}) > 0 as has_{{ kind }},
    {% endfor %}
    step,
    next_step
from standing
