seeds:
  - name: alert_words
    description: >
      Words and phrases to look for in an alert's text. The lists are model-labelled, and meant to
      be edited. One row per list and word.
    config:
      column_types: {list: varchar, word: varchar}
    columns:
      - name: list
        description: >
          place, sleep, begging, activity or urgent; or not_urgent, for a phrase that hides the
          urgent word inside it
      - {name: word, description: "Plain text, matched as whole words in any case"}
