with

record_days as (
    select
        client_id,
        started_on
    from {{ ref('service_records') }}
    union all
    select
        client_id,
        started_on
    from {{ ref('client_facts') }}
    where started_on is not null
),

-- A year's silence cannot fit between two records of one calendar year.
silences as (
    select
        client_id,
        max(started_on) + 365 as first_on,
        lead(min(started_on) - 1, 1, date '9999-12-31')
            over (partition by client_id order by year(started_on)) as last_on
    from record_days
    group by client_id, year(started_on)
)

select
    silences.client_id,
    silences.first_on,
    least(silences.last_on, stays.last_on) as last_on
from silences
inner join {{ ref('service_spells') }} as stays
    on
        silences.client_id = stays.client_id
        and silences.first_on between stays.first_on and stays.last_on
where stays.service = 'stay' and silences.first_on <= silences.last_on
