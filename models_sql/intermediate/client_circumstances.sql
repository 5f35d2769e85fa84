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
        from {{ ref('service_records') }}
        where {{ kind }} is not null
        group by client_id, {{ kind }}
    {% endfor %}
),

by_kind as (
    select
        steps.client_id,
        steps.as_of,
        facts.kind,
        list_sort(list_distinct(list(facts.wording))) as wordings,
        round(sum(facts.amount), 2) as total,
        max((facts.started_on, facts.amount, facts.wording)) as latest
    from {{ ref('client_days') }} as steps
    inner join facts on steps.client_id = facts.client_id and steps.as_of >= facts.started_on
    where facts.ended_on is null or facts.ended_on > steps.as_of
    group by steps.client_id, steps.as_of, facts.kind
),

by_day as (
    select
        client_id,
        as_of,
        {% for kind, name in lists.items() %}
            coalesce(any_value(wordings) filter (where kind = '{{ kind }}'), []) as {{ name }},
        {% endfor %}
        {% for kind in sums %}
            max(total) filter (where kind = '{{ kind }}') as {{ kind }},
        {% endfor %}
        {% for kind in latest_amounts %}
            max(latest[2]) filter (where kind = '{{ kind }}') as {{ kind }},
        {% endfor %}
        {% for kind in latest_words %}
            max(latest[3]) filter (where kind = '{{ kind }}') as {{ kind }},
        {% endfor %}
        bool_or(kind = 'diagnosed_issue') as has_diagnosed_issue,
        bool_or(kind = 'self_reported_issue') as has_self_reported_issue,
        bool_or(kind = 'suspected_issue') as has_suspected_issue
    from by_kind
    group by client_id, as_of
),

household_sizes as (
    select
        by_day.client_id,
        by_day.as_of,
        count(distinct members.client_id)::integer as household_size
    from by_day
    inner join facts as members
        on by_day.household = members.wording and by_day.as_of >= members.started_on
    where members.kind = 'household'
    group by by_day.client_id, by_day.as_of
)

select
    by_day.* exclude (household, disabling_condition),  -- noqa: RF02
    by_day.household as household_id,
    by_day.disabling_condition = 1 as has_disabling_condition,
    coalesce(household_sizes.household_size, 1) as household_size,
    -- A family on record may have only one member who is a client.
    coalesce(household_sizes.household_size > 1, false)
    or not list_has_all(['Head of household'], by_day.relationships)
        as has_family
from by_day
left join household_sizes
    on by_day.client_id = household_sizes.client_id and by_day.as_of = household_sizes.as_of
