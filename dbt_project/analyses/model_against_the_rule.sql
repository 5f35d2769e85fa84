-- How far was each current model ahead of its simple rule in the latest backtest?
select
    models.task,
    models.algorithm,
    comparisons.metric,
    comparisons.difference,
    comparisons.low,
    comparisons.high,
    comparisons.low > 0 as is_clearly_ahead
from {{ source('scored', 'models') }} as models
inner join {{ source('scored', 'comparisons') }} as comparisons
    on models.task = comparisons.task and models.algorithm = comparisons.algorithm
where
    models.is_current
    and comparisons.reference = 'baseline'
    and comparisons.slice = 'eligible'
    and comparisons.metric in ('auc', 'average_precision', 'lift_top_20pct')
order by models.task, comparisons.metric
