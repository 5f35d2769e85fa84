models:
  - name: alert_text
    description: >
      The length of each alert's free text, and the words of the alert_words seed in it. One row
      per alert.
    config:
      meta:
        column_defaults: {role: input, group: manual_topics}
    data_tests:
      - porchlight.unique_key:
          arguments: {columns: [alert_id]}
    columns:
      - name: alert_id
        description: The alert's id
        config: {meta: {role: key, group: keys}}
      - name: location_text_word_count
        description: Words describing the place
        config: {meta: {group: word_counts}}
      - name: appearance_text_word_count
        description: Words describing the person
        config: {meta: {group: word_counts}}
      - name: concerns_text_word_count
        description: Words describing concerns
        config: {meta: {group: word_counts}}
      - {name: place_word_count, description: Mentions of landmarks and kinds of place}
      - {name: sleep_word_count, description: Mentions of sleeping or bedding}
      - {name: begging_word_count, description: Mentions of begging}
      - name: urgent_word_count
        description: Different urgent words in the text
        config: {meta: {group: urgent_words}}
      - name: urgent_words
        description: Urgent words in the text
        config: {meta: {role: context, group: urgent_words}}
      - name: location_words
        description: Place words in the text
        config: {meta: {role: private, group: lda_topics}}
      - name: activity_words
        description: Activity words in the text
        config: {meta: {role: private, group: lda_topics}}
