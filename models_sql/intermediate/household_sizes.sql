{{ config(materialized='ephemeral') }}

with

members as (
    select
        wording as household_id,
        min(coalesce(started_on, date '-infinity')) as joined_on
    from {{ ref('client_facts') }}
    where kind = 'household'
    group by wording, client_id
)

select
    household_id,
    joined_on,
    (sum(count(*)) over history)::integer as members,
    lead(joined_on, 1, date 'infinity') over history as grew_on
from members
group by household_id, joined_on
window history as (partition by household_id order by joined_on)
