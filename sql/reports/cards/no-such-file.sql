-- say: No job's log names that file. A full path, the end of one, a directory or a pattern will do.
SELECT 1
