-- say: {?untold}The log tells apart {told} of {processes:process}; Darshan adds up the ranks of a
--    shared file. DARSHAN_DISABLE_SHARED_REDUCTION=1 keeps them apart.
-- say: {?idle}[{?alone}That is rank {rank}. ]Of {processes:process}, {idle} left no record of any I/O.
-- say: {?rest}The last row, marked shared, is the part of shared files that no one rank can be given.
-- say: {?estimated}Each process's part of a shared file is estimated.
-- say: {?software_files}Figures include {software_files:software file}.
SELECT told, processes, rest, estimated, rank, told = 1 AS alone,
       {whole}(processes - told) * (told < processes AND NOT rest AND NOT estimated AND NOT incomplete) AS idle,
       {narrowed}0 AS idle,
       {whole}told < processes AND (rest OR estimated) AS untold, software_files
       {narrowed}0 AS untold, 0 AS software_files
FROM (SELECT sum(NOT rest) AS told, max(rest) AS rest, max(estimated) AS estimated,
             max(rank) AS rank, max(incomplete) AS incomplete FROM (
{reports/processes})),
     (SELECT sum(processes) AS processes, sum(software_files) AS software_files
      FROM job j WHERE {jobs})
