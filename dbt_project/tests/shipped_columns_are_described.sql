-- Porchlight's own columns that lack a role or a description. Users' tables are not checked.
-- depends_on: {{ ref('alerts') }}, {{ ref('alert_found') }}, {{ ref('alert_referral') }}
-- depends_on: {{ ref('alert_queue') }}, {{ ref('chronic_at_risk') }}, {{ ref('chronic_now') }}
-- depends_on: {{ ref('chronic_caseload') }}, {{ ref('chronic_score_history') }}
-- depends_on: {{ ref('shelter_data_quality') }}
-- depends_on: {{ ref('survey_validation') }}, {{ ref('screening') }}
-- depends_on: {{ ref('screening_list') }}, {{ ref('screening_ideation_list') }}

select
    table_schema,
    table_name,
    column_name
from {{ ref('catalog') }}
where
    (role is null or coalesce(description, '') = '')
    and table_schema || '.' || table_name in (
        {% for node in porchlight.project_models() if node.package_name == 'porchlight' %}
            '{{ node.schema }}.{{ node.alias }}',
        {% endfor %}
        ''
    )
