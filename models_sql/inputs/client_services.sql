{{ config(materialized='view') }}

select * from {{ ref('stg_hifis_services') }}  -- noqa: AM04
union all by name
select * from {{ ref('stg_hmis_services') }}
