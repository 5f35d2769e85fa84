with

typed as (
    select
        lower(trim(list::varchar)) as word_list,
        lower(trim(word::varchar)) as word,
        {{ porchlight.tokens('word::varchar') }} as tokens
    from {{ ref('alert_words') }}
)

select
    word_list,
    tokens,
    min(word) as word
from typed
where len(tokens) > 0
group by word_list, tokens
