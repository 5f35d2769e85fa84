with

deaths as (
    select
        client_id,
        min(exited_on) as died_on
    from {{ source('raw_hmis', 'hmis_exits') }}
    where destination = 24
    group by client_id
)

select
    client_id,
    born_on,
    null::date as died_on,
    gender,
    null::varchar as race,
    indigenous_status,
    citizenship,
    veteran_status,
    weight_kg
from {{ source('raw_hifis', 'hifis_clients') }}
union all
select
    clients.client_id,
    clients.born_on,
    deaths.died_on,
    clients.gender,
    clients.race,
    case clients.is_indigenous when true then 'Indigenous' when false then 'Non-Indigenous' end
        as indigenous_status,
    null as citizenship,
    codes.meaning as veteran_status,
    null as weight_kg
from {{ source('raw_hmis', 'hmis_clients') }} as clients
left join deaths on clients.client_id = deaths.client_id
left join {{ ref('hud_codes') }} as codes
    on clients.veteran_status = codes.code and codes.list = 'veteran_status'
