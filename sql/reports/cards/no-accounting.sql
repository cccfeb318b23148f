-- say: No job here has Slurm's accounting. Import the output of sacct, seff or sprofile.
SELECT 1
