select * from {{ ref('stg_hifis_facts') }}
union all by name
select * from {{ ref('stg_hmis_facts') }}
