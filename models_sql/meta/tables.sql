with recursive

edges (node_id, table_schema, table_name, checksum, parent_id, source_name) as (
    {{ porchlight.lineage_edges() }}
),

rules (table_schema, table_name, description, audience, parts) as (
    {{ porchlight.table_rules() }}
),

ancestors as (
    select
        node_id,
        node_id as ancestor_id
    from edges
    union
    select
        ancestors.node_id,
        edges.parent_id as ancestor_id
    from ancestors
    inner join edges on ancestors.ancestor_id = edges.node_id
),

lineage as (
    select
        models.table_schema,
        models.table_name,
        list(distinct upstream.table_schema || '.' || upstream.table_name) as built_from,
        list(distinct upstream.source_name)
        filter (where upstream.source_name is not null) as sources,
        md5(string_agg(upstream.checksum order by upstream.checksum)) as sql_fingerprint
    from edges as models
    inner join ancestors on models.node_id = ancestors.node_id
    inner join edges as upstream on ancestors.ancestor_id = upstream.node_id
    where models.parent_id is null
    group by models.table_schema, models.table_name
)

select
    rules.table_schema,
    rules.table_name,
    rules.description,
    rules.audience,
    rules.parts,
    lineage.sql_fingerprint,
    list_sort(coalesce(lineage.built_from, [])) as built_from,
    list_sort(coalesce(lineage.sources, [])) as sources
from rules
left join lineage
    on rules.table_schema = lineage.table_schema and rules.table_name = lineage.table_name
where rules.table_name is not null
