{#
    For each point, count the events at most R metres away on the W days before its day.

    points   a table or CTE with the `key` column, latitude, longitude and `point_day`
    events   a table or CTE with latitude, longitude, `event_day` and what the conditions need
    counts   column name -> SQL condition on an event. {R} and {W} in the name are filled in

    Gives one row per point: the key, then the counts, which are null without a place or day.
    dbt_project/tests/alert_aggregates_match_plain_sql.sql says the same in plain SQL.
#}
{% macro neighbourhood_counts(points, events, key, point_day, event_day, counts, radii_m, windows_days) %}
    {%- set radii_m = porchlight.whole_numbers(radii_m, 'radii_m') %}
    {%- set windows_days = porchlight.whole_numbers(windows_days, 'windows_days') %}
    {%- if not 1 <= counts | length <= 63 %}
        {% do exceptions.raise_compiler_error('neighbourhood_counts takes 1 to 63 counts.') %}
    {%- endif %}
    {%- set names = [] %}
    {%- for name in counts %}
        {%- for radius in radii_m %}
            {%- for window in windows_days %}
                {%- do names.append(porchlight.count_name(name, radius, window)) %}
            {%- endfor %}
        {%- endfor %}
    {%- endfor %}
    {%- set bits %}
        {%- for condition in counts.values() %}
            {{ '+ ' if not loop.first }}if({{ condition }}, {{ 2 ** loop.index0 }}, 0)::bigint
        {%- endfor %}
    {%- endset %}
    select
        {{ key }}
        {%- for name in names %},
        answer[{{ loop.index }}] as {{ name }}
        {%- endfor %}
    from (
        {{ porchlight.search_nearby(
            'porchlight_count_nearby', points, events, key,
            porchlight.day_number(point_day), porchlight.day_number(event_day),
            arguments=[
                'list_transform(event_list, lambda event: event.bits)',
                counts | length, radii_m, windows_days
            ],
            event_bits=bits
        ) }}
    )
{% endmacro %}

{#
    For each point, `distance_m` to the nearest event before its day: null where none is within
    the radius. The arguments are those of neighbourhood_counts.
#}
{% macro distance_to_nearest(points, events, key, point_day, event_day, radius_m) %}
    select
        {{ key }},
        answer as distance_m
    from (
        {{ porchlight.search_nearby(
            'porchlight_distance_to_nearest', points, events, key,
            porchlight.day_number(point_day), porchlight.day_number(event_day), [radius_m]
        ) }}
    )
{% endmacro %}

{#
    For each point, `previous_position`: the highest `position` below its own among the points
    within the radius, or null. `position` names a column of whole numbers.
#}
{% macro previous_nearby(points, key, position, radius_m) %}
    select
        {{ key }},
        answer as previous_position
    from (
        {{ porchlight.search_nearby(
            'porchlight_latest_nearby', points, points, key, position, position, [radius_m]
        ) }}
    )
{% endmacro %}

{#
    Gathers points and events into two lists, and passes them to a function of
    scoring/store/neighbourhood. Gives each point's key and `answer`.
#}
{% macro search_nearby(function, points, events, key, point_moment, event_moment, arguments, event_bits=0) %}
    with

    searched_points as (
        select
            {{ key }} as point_key,
            {{ porchlight.place_and_moment(point_moment) }} as place,
            {{ porchlight.is_searchable(point_moment) }} as is_searchable
        from {{ points }}
    ),

    gathered_points as (
        select list({'point_key': point_key, 'place': place}) as point_list
        from searched_points
        where is_searchable
    ),

    gathered_events as (
        select
            coalesce(
                list({'place': {{ porchlight.place_and_moment(event_moment) }}, 'bits': {{ event_bits }}}),
                []
            ) as event_list
        from {{ events }}
        where {{ porchlight.is_searchable(event_moment) }}
    )

    select
        unnest(list_transform(point_list, lambda point: point.point_key)) as {{ key }},
        unnest({{ function }}(
            list_transform(point_list, lambda point: point.place),
            list_transform(event_list, lambda event: event.place),
            {{ arguments | join(', ') }}
        )) as answer
    from gathered_points
    cross join gathered_events
    union all
    select
        point_key,
        null
    from searched_points
    where not is_searchable
{% endmacro %}

{% macro place_and_moment(moment) -%}
    {'latitude': latitude::double, 'longitude': longitude::double, 'moment': ({{ moment }})::bigint}
{%- endmacro %}

{% macro is_searchable(moment) -%}
    coalesce(abs(latitude) <= 90 and isfinite(longitude::double) and ({{ moment }}) is not null, false)
{%- endmacro %}

{% macro day_number(day) -%}
    ({{ day }})::date - date '1970-01-01'
{%- endmacro %}

{% macro count_name(template, radius, window) %}
    {{ return(template | replace('{R}', radius | string) | replace('{W}', window | string)) }}
{% endmacro %}
