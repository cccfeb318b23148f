-- precedence: 40
-- Ranks share a file through independent MPI-IO calls that are under 1 MiB, or that fall apart into
-- small pieces. Each direction goes by its share of the calls, so a few collective ones do not hide it.
SELECT reading * (1 - collective_reads / mpi_reads) AS read_part,
       writing * (1 - collective_writes / mpi_writes) AS write_part,
       0 AS meta_part,
       printf('%,d of %,d MPI-IO %s by %,d ranks were independent. They reached the file system as %,d calls of '
              || '[%f B] on average.',
              CASE WHEN mostly_writing THEN mpi_writes - collective_writes ELSE mpi_reads - collective_reads END,
              CASE WHEN mostly_writing THEN mpi_writes ELSE mpi_reads END,
              CASE WHEN mostly_writing THEN 'writes' ELSE 'reads' END, sharers,
              CASE WHEN mostly_writing THEN writes ELSE reads END,
              CASE WHEN mostly_writing THEN write_size ELSE read_size END) AS evidence,
       CASE top_layer
         WHEN 5 THEN 'Ask HDF5 for collective I/O: H5Pset_dxpl_mpio(dxpl, H5FD_MPIO_COLLECTIVE) for data, and '
                     || 'H5Pset_coll_metadata_write(fapl, 1).'
         WHEN 6 THEN 'Use PnetCDF''s collective calls (ncmpi_put_vara_all, ncmpi_get_vara_all), or post them all '
                     || 'and end with ncmpi_wait_all.'
         ELSE 'Describe each rank''s part with MPI_File_set_view, and move it in one collective call '
              || '(MPI_File_write_all, MPI_File_read_all).'
       END AS advice
FROM (SELECT *, writing AND (NOT reading OR write_s >= read_s) AS mostly_writing
      -- Darshan 2 has no bytes for MPI-IO.
      FROM (SELECT collective_reads < mpi_reads / 2 AND max(mpi_reads, reads) >= max(50, 4 * uses)
                     AND (coalesce(mpi_read_bytes, read_bytes) < 1048576 * mpi_reads
                          OR small_read_part > 0.5) AS reading,
                   collective_writes < mpi_writes / 2 AND max(mpi_writes, writes) >= max(50, 4 * uses)
                     AND (coalesce(mpi_written_bytes, written_bytes) < 1048576 * mpi_writes
                          OR small_write_part > 0.5) AS writing LIMIT 1) LIMIT 1)
WHERE sharers > 1 AND (reading OR writing)
