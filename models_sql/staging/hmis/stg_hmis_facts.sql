-- noqa: disable=LT09,AL03
with

codes as (
    select * from {{ ref('hud_codes') }}
),

enrollments as (
    select
        *,
        case when months_homeless between 101 and 113 then months_homeless - 100 end as months,
        case when times_homeless between 1 and 4 then times_homeless end as times,
        case when disabling_condition in (0, 1) then disabling_condition end as is_disabled,
        case when homeless_since_on <= entered_on then entered_on - homeless_since_on end as spent
    from {{ ref('stg_hmis_enrollments') }}
),

-- An answer about income stands until the next one.
incomes as (
    select
        client_id,
        noted_on,
        max(monthly_income) as monthly_income,
        flatten(list(sources)) as sources,
        lead(noted_on) over (partition by client_id order by noted_on) as replaced_on
    from {{ source('raw_hmis', 'hmis_incomes') }}
    where monthly_income is not null or len(sources) > 0
    group by client_id, noted_on
),

coded (client_id, kind, list, code, started_on) as (
    select client_id, 'relationship', 'relationship', relationship, entered_on from enrollments
    union all
    select client_id, 'prior_situation', 'situation', living_situation, entered_on from enrollments
    union all
    select client_id, 'exit_destination', 'situation', destination, exited_on from enrollments
    where exited_on >= entered_on
    union all
    select
        client_id,
        case question
            when 'disability' then 'health_issue'
            when 'last_grade' then 'education_level'
            when 'domestic_violence' then 'life_event'
        end,
        question,
        code,
        noted_on
    from {{ source('raw_hmis', 'hmis_answers') }}
),

facts (client_id, kind, wording, amount, started_on, ended_on) as (
    select coded.client_id, coded.kind, codes.meaning, null::double, coded.started_on, null::date
    from coded
    inner join codes on coded.list = codes.list and coded.code = codes.code
    union all
    select client_id, 'household', household_id, null, entered_on, null from enrollments
    union all
    select client_id, 'reported_months_homeless', null, months, entered_on, null from enrollments
    union all
    select client_id, 'reported_times_homeless', null, times, entered_on, null from enrollments
    union all
    select client_id, 'reported_days_homeless', null, spent, entered_on, null from enrollments
    union all
    select client_id, 'disabling_condition', null, is_disabled, entered_on, null from enrollments
    union all
    select client_id, 'monthly_income', null, monthly_income, noted_on, replaced_on from incomes
    union all
    select client_id, 'income_type', unnest(sources), null, noted_on, replaced_on from incomes
)

select * from facts
where wording is not null or amount is not null
