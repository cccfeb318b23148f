{jobs} AND ({this} OR
  coalesce(j.program, j.name) = (SELECT max(coalesce(program, name)) FROM job j WHERE {this})
  AND j.start_time <= (SELECT min(start_time) FROM job j WHERE {this})
  AND (j.start_time < (SELECT min(start_time) FROM job j WHERE {this})
       OR j.job_id < (SELECT min(job_id) FROM job j WHERE {this})))
  {dated}AND j.start_time <= (SELECT max(start_time) FROM job j WHERE {this})
