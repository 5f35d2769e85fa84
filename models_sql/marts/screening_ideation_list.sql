{{ porchlight.screening_list('screening_ideation') }}
