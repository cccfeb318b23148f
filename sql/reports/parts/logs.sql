job j CROSS JOIN job_log jl ON jl.job = j.id AND jl.shown_as = jl.log
