-- say: [{?any}No job passes the filters.][{!any}The store has no jobs; iolog-import adds some.]
SELECT EXISTS (SELECT 1 FROM job) AS any
