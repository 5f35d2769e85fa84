-- Which facts most often raise the scores of those who are flagged?
select
    latest.task,
    reasons.description,
    count(*) as times_in_top_three
from {{ source('scored', 'latest') }} as latest
inner join {{ source('scored', 'explanations') }} as reasons
    on latest.run_id = reasons.run_id and latest.entity_id = reasons.entity_id
where latest.flagged and reasons.method = 'shap' and reasons.position <= 3 and reasons.weight > 0
group by latest.task, reasons.description
order by latest.task asc, times_in_top_three desc, reasons.description asc
