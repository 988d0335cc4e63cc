"""`structsim serve`: the jobs over HTTP.

    server → guard → app → pool  ┊  worker → service → a job
       one process, no spaCy     ┊  each worker's own process

The first process only moves bytes, so it answers however busy the workers are, and outlives them.
"""
