-- precedence: 90
-- The job read the same bytes twice or more, in one process or across many. Reading back what was
-- written does not count. Where each process reads the data only once it takes three passes, and
-- tiny calls are left to `small-reads`, whose cure saves more.
SELECT reread_part AS read_part, 0 AS write_part, 0 AS meta_part,
       printf('[%f B] were read from [%f F], which is %.1f passes over [%f B]%s.',
              read_bytes, files, passes, read_bytes / passes,
              CASE WHEN sharers > 1 THEN printf(', with %,d processes to a file', sharers) ELSE '' END) AS evidence,
       CASE WHEN repeated THEN 'Read the data once and keep it in memory, or copy it to node-local $TMPDIR '
              || '(sbcast) and read it there.'
            ELSE 'Let one process read the data and pass it on (MPI_Bcast), or copy it to node-local $TMPDIR '
                   || '(sbcast) and read it there.'
       END AS advice
FROM (SELECT 1 / (1 - reread_part) AS passes, 1 / (1 - reread_part) >= 1.5 * sharers AS repeated)
WHERE CASE WHEN repeated THEN passes >= 1.99 ELSE passes >= 2.99 AND read_size > 1024 END
