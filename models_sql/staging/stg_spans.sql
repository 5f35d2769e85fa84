select
    source,
    from_on,
    through_on
from {{ source('raw', 'loads') }}
qualify row_number() over (partition by source order by load_id desc) = 1
