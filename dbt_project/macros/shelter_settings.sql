{# A dbt variable that counts days. #}
{% macro days_setting(name) %}
    {% set days = var(name) %}
    {% if days is not integer or days < 1 %}
        {% do exceptions.raise_compiler_error(name ~ ' must be a whole number above 0, but is ' ~ days) %}
    {% endif %}
    {{ return(days) }}
{% endmacro %}

{# The services that last, and so are measured in days. The others are counted. #}
{% macro timed_services() %}
    {{ return(['stay', 'case_management', 'housing', 'housing_subsidy', 'storage']) }}
{% endmacro %}

{% macro counted_services() %}
    {{ return(['reservations', 'turnaways', 'food_bank', 'goods_and_services', 'spdat']) }}
{% endmacro %}

{% macro is_timed(service) -%}
    {{ service }} in ('{{ porchlight.timed_services() | join("', '") }}')
{%- endmacro %}

{# How many days of a row of service_spells, aliased `spells`, lie in the `days` ending on `last`. #}
{% macro spell_days(last, days) -%}
    greatest(least(spells.last_on, {{ last }}) - greatest(spells.first_on - 1, {{ last }} - {{ days }}), 0)
{%- endmacro %}

{# The words that every list of clients carries. #}
{% macro chronic_definition() -%}
    'Chronic shelter use: {{ porchlight.days_setting("chronic_threshold_days") }} or more days in shelter out of 365. Time on the street is not counted.'
{%- endmacro %}

{# Nobody is served before their birth, or first served at over 110. #}
{% macro is_possible_birth(born_on, first_service_on) -%}
    {{ born_on }} between {{ first_service_on }} - interval 110 year and {{ first_service_on }}
{%- endmacro %}
