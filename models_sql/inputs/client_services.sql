select * from {{ ref('stg_hifis_services') }}
union all by name
select * from {{ ref('stg_hmis_services') }}
