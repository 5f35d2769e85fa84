{{ config(materialized='changed_alerts') }}

with

alerts as (
    select * from {{ porchlight.changed_alerts(ref('stg_alerts')) }}
),

words as (
    select * from {{ ref('stg_alert_words') }}
),

texts as (
    select
        alert_id,
        {{ porchlight.tokens("concat_ws(' | ', location_text, appearance_text, concerns_text)") }}
            as tokens
    from alerts
),

text_tokens as (
    select
        alert_id,
        tokens,
        unnest(tokens) as token,
        generate_subscripts(tokens, 1) as starts_at
    from texts
),

matches as (
    select
        text_tokens.alert_id,
        words.word_list,
        words.word,
        text_tokens.starts_at,
        text_tokens.starts_at + len(words.tokens) - 1 as ends_at
    from text_tokens
    inner join words on text_tokens.token = words.tokens[1]
    where
        list_slice(
            text_tokens.tokens,
            text_tokens.starts_at,
            text_tokens.starts_at + len(words.tokens) - 1
        ) = words.tokens
),

-- A phrase hides the words of its list inside it: "sleeping bag" is not also "sleeping".
-- That is also how "not injured", on the not_urgent list, hides the urgent "injured".
longest_matches as (
    select *
    from matches
    qualify ends_at > coalesce(max(ends_at) over (
        partition by alert_id, replace(word_list, 'not_urgent', 'urgent')
        order by starts_at asc, ends_at desc, word_list desc
        rows between unbounded preceding and 1 preceding
    ), 0)
),

found_words as (
    select
        alert_id,
        list_sort(list(word) filter (where word_list = 'place')) as location_words,
        list_sort(list(word) filter (where word_list in ('sleep', 'begging', 'activity')))
            as activity_words,
        list_sort(list_distinct(list(word) filter (where word_list = 'urgent'))) as urgent_words,
        count_if(word_list = 'sleep') as sleep_word_count,
        count_if(word_list = 'begging') as begging_word_count
    from longest_matches
    group by alert_id
)

select
    alerts.alert_id,
    {{ porchlight.word_count('alerts.location_text') }} as location_text_word_count,
    {{ porchlight.word_count('alerts.appearance_text') }} as appearance_text_word_count,
    {{ porchlight.word_count('alerts.concerns_text') }} as concerns_text_word_count,
    coalesce(len(found_words.location_words), 0)::integer as place_word_count,
    coalesce(found_words.sleep_word_count, 0)::integer as sleep_word_count,
    coalesce(found_words.begging_word_count, 0)::integer as begging_word_count,
    coalesce(len(found_words.urgent_words), 0)::integer as urgent_word_count,
    array_to_string(found_words.urgent_words, ', ') as urgent_words,
    coalesce(found_words.location_words, []) as location_words,
    coalesce(found_words.activity_words, []) as activity_words
from alerts
left join found_words on alerts.alert_id = found_words.alert_id
