select
    records.client_id,
    coalesce('ServiceID ' || records.service_id, 'row ' || records.row_number) as record_id,
    coalesce(types.service, 'other') as service,
    records.service_type,
    records.started_at,
    records.ended_at,
    types.service is not distinct from 'housing' as is_move_in,
    records.organization,
    records.service_reason
from {{ source('raw_hifis', 'hifis_records') }} as records
left join {{ ref('hifis_service_types') }} as types on records.service_type = types.service_type
where types.service is distinct from 'fact'
