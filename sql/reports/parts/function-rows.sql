{reports/parts/logs}
CROSS JOIN function_time f NOT INDEXED ON f.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff
WHERE {jobs}
