{# The enabled models of every package. dbt's graph is empty while it parses. #}
{% macro project_models() %}
    {{ return(graph.nodes.values() | selectattr('resource_type', 'eq', 'model') | list if execute else []) }}
{% endmacro %}

{# One row per model and direct parent, and one with no parent, as a `values` list. #}
{% macro lineage_edges() %}
    values
    (null, null, null, null, null, null)
    {%- for node in porchlight.project_models() %}
        {%- for parent_id in [none] + node.depends_on.nodes %}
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
