select  -- noqa: ST06
    records.client_id,
    coalesce('ServiceID ' || records.service_id, 'row ' || records.row_number) as record_id,
    coalesce(known.service, 'other') as service,
    records.service_type,
    records.started_at,
    records.ended_at,
    coalesce(known.service = 'housing', false) as is_move_in,
    records.organization,
    records.service_reason
from {{ source('raw_hifis', 'hifis_records') }} as records
left join {{ ref('hifis_service_types') }} as known on records.service_type = known.service_type
where coalesce(known.service, 'other') <> 'fact'
