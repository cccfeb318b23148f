(
{whole}{job_places}
{narrowed}{file_places}
)
