-- ?1 is what all the ids of the other store's inputs moved by, or NULL if there is no one such number;
-- then a file of one input is followed by its content. ?2 says if events came over. ?3 is --since.
INSERT OR IGNORE INTO main.seen
SELECT path, bytes, modified_ns, settings, version, coalesce(max(since, ?3), since, ?3), outcome, inputs,
       coalesce(first_input + ?1, moved), coalesce(last_input + ?1, moved)
FROM (SELECT *, CASE WHEN ?1 IS NULL AND first_input = last_input THEN
                  (SELECT i.id FROM other.input o CROSS JOIN main.input i USING (hash) WHERE o.id = first_input)
                END AS moved
      FROM other.seen)
WHERE (?2 OR instr(settings, '--totals-only')) AND (first_input IS NULL OR coalesce(?1, moved) NOT NULL)
