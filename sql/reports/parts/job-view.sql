(SELECT job AS id, * FROM jobs) j
