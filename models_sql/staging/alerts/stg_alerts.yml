models:
  - name: stg_alerts
    description: The alerts opened inside the source's span, with raw.alerts' columns. One row each.
    columns:
      - {name: opened_on, description: The day it was raised}
      - {name: age_days, description: Days from then to the data's last day}
      - {name: is_referral, description: "True where the outcome is found, not_found or referred"}
      - {name: outcome_on, description: The day its outcome became known; null if it never did}

  - name: stg_alert_events
    description: >
      What the counts and rates are made of. One row for each alert's opening, and one for the
      closing of each referral.
    columns:
      - {name: happened_on, description: The day the event became known}
      - {name: is_alert, description: True for an opening}
      - {name: is_referral, description: True for the closing of a referral}
      - {name: is_found, description: True for a closing with the person found}
      - {name: response_seconds, description: Time from a referral's opening to its closing}

  - name: stg_alert_words
    description: The alert_words seed, tidied and without repeats. One row per list and word.
    columns:
      - name: word_list
        description: The list that the word is on
        data_tests:
          # A mistyped list loses one word, which should not cost a night's scores.
          - accepted_values:
              name: alert_words_are_on_known_lists
              arguments: {values: [place, sleep, begging, activity, urgent, not_urgent]}
              config: {severity: warn}
      - {name: word, description: The word or phrase in lower case}
      - {name: tokens, description: The word or phrase split as an alert's text is}
