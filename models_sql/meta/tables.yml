models:
  - name: tables
    description: What dbt knows about each table, for the scoring jobs. One row per table.
    columns:
      - {name: table_schema, description: Schema of the table}
      - {name: table_name, description: Name of the table}
      - {name: description, description: What the table holds}
      - {name: audience, description: "The audience that a mart names in its meta, if any"}
      - {name: parts, description: The models whose rows and columns this table holds whole}
      - {name: sql_fingerprint, description: Changes with the SQL or seeds behind the table}
      - {name: built_from, description: "The table and every model above it, as schema.table"}
      - {name: sources, description: The loaded sources that the table is built from}
