{# The enabled models of every package. dbt's graph is empty while it parses. #}
{% macro project_models() %}
    {{ return(graph.nodes.values() | selectattr('resource_type', 'eq', 'model') | list if execute else []) }}
{% endmacro %}

{# One row per model or seed and direct parent, and one with no parent, as a `values` list. #}
{% macro lineage_edges() %}
    {% set nodes = graph.nodes.values() if execute else [] %}
    values
    (null, null, null, null, null, null)
    {%- for node in nodes if node.resource_type in ('model', 'seed') %}
        {%- for parent_id in [none] + node.depends_on.get('nodes', []) %}
    , (
        {{ porchlight.text_literal(node.unique_id) }},
        {{ porchlight.text_literal(node.schema) }},
        {{ porchlight.text_literal(node.alias) }},
        {{ porchlight.text_literal(node.checksum.checksum) }},
        {{ porchlight.text_literal(parent_id) }},
        {{ porchlight.text_literal(graph.sources[parent_id].config.meta.get('source') if parent_id in graph.sources else none) }}
    )
        {%- endfor %}
    {%- endfor %}
{% endmacro %}
