-- The loaders let a workspace hold only one of these sources.
select
    from_on,
    through_on
from {{ ref('stg_spans') }}
where source in ('hifis', 'hmis')
