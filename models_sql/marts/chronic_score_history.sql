select
    scores.entity_id as client_id,
    scores.as_of,
    scores.score,
    scores.score - lag(scores.score) over (partition by scores.entity_id order by scores.as_of)
        as score_change,
    scores.rank,
    scores.flagged,
    scores.model_id,
    runs.status = 'replayed' as is_replayed,
    runs.is_demo,
    {{ porchlight.chronic_definition() }} as measure
from {{ source('scored', 'scores') }} as scores
inner join {{ source('scored', 'runs') }} as runs on scores.run_id = runs.run_id
anti join {{ ref('client_timestep') }} as clients
    on scores.entity_id = clients.client_id and clients.status = 'deceased'
where scores.task = 'chronic'
order by client_id, scores.as_of
