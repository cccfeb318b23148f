-- precedence: 10
-- Time spent finding and reading libraries and modules. It comes first, since to the other checks
-- software would look like small files, small reads and rereads, and their advice would not fit.
SELECT 1 AS read_part, 1 AS write_part, 1 AS meta_part,
       printf('Loading libraries and modules took %,d opens, %,d stats and [%f B] of reads, over all processes.',
              opens, stats, read_bytes) AS evidence,
       'Pack the environment into one file (an Apptainer image, mksquashfs or conda-pack), or copy it to '
       || 'node-local storage with sbcast. Start workers once and reuse them, and shorten PYTHONPATH and '
       || 'LD_LIBRARY_PATH.' AS advice
WHERE kind = 1 AND max(uses, opens + stats) >= 10
