models:
  - name: stg_hmis_enrollments
    description: One row per enrollment, with its exit, its service and the day it housed the client.
  - name: stg_hmis_services
    description: HMIS's rows of inputs.client_services.
  - name: stg_hmis_facts
    description: HMIS's rows of inputs.client_facts.
