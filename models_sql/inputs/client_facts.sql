select * from {{ ref('stg_hifis_facts') }}  -- noqa: AM04
union all by name
select * from {{ ref('stg_hmis_facts') }}
