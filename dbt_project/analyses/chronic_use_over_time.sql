-- How many people used shelter at each step, and how many of them were chronic?
select
    as_of,
    count(*) as active_people,
    count(*) filter (where is_chronic) as chronic_people
from {{ ref('client_timestep') }}
where status = 'active'
group by as_of
order by as_of
