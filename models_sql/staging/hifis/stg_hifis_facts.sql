-- noqa: disable=LT09,AL03
{% set words = [
    'income_type', 'expense_type', 'expense_frequency', 'expense_necessity', 'education_level',
    'health_issue', 'diagnosed_issue', 'self_reported_issue', 'suspected_issue',
    'contributing_factor', 'behavioural_factor', 'severity', 'life_event', 'prescreen_period',
    'restriction_reason',
] %}

with

records as (
    select
        *,
        started_at::date as started_on,
        ended_at::date as ended_on,
        case when is_diagnosed then health_issue end as diagnosed_issue,
        case when is_self_reported then health_issue end as self_reported_issue,
        case when is_suspected then health_issue end as suspected_issue,
        case is_essential when true then 'Essential' when false then 'Not essential' end
            as expense_necessity,
        expense_amount * case
            when expense_frequency ilike 'bi%weekly' then 26 / 12
            when expense_frequency ilike 'semi%monthly' then 2
            when expense_frequency ilike 'daily' then 365 / 12
            when expense_frequency ilike 'weekly' then 52 / 12
            when expense_frequency ilike 'quarterly' then 1 / 3
            when expense_frequency ilike 'annual%' or expense_frequency ilike 'yearly' then 1 / 12
            when expense_frequency ilike 'one%time%' or expense_frequency ilike 'once' then 0
            else 1
        end as monthly_expenses
    from {{ source('raw_hifis', 'hifis_records') }}
),

families as (
    select * from {{ source('raw_hifis', 'hifis_families') }}
),

facts (client_id, kind, wording, amount, started_on, ended_on) as (
    select client_id, 'household', family_id, null::double, null::date, null::date from families
    union all
    select client_id, 'relationship', relationship, null, null, null from families
    {% for kind in words %}
        union all
        select client_id, '{{ kind }}', {{ kind }}, null, started_on, ended_on from records
    {% endfor %}
    {% for kind in ['monthly_income', 'monthly_expenses', 'spdat_score'] %}
        union all
        select client_id, '{{ kind }}', null, {{ kind }}, started_on, ended_on from records
    {% endfor %}
)

select * from facts
where wording is not null or amount is not null
