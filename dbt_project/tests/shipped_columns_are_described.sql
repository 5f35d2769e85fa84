-- Porchlight's own columns that lack a role or a description. Users' tables are not checked.
-- depends_on: {{ ref('alerts') }}, {{ ref('alert_found') }}, {{ ref('alert_referral') }}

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
