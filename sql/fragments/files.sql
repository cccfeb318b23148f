(
{all_layers}{job_files}
{by_layer}{layer_files}
)
