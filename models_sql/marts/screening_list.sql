{{ porchlight.screening_list('screening') }}
