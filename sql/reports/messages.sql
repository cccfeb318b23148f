-- title: MPI messages by sender and receiver
-- order: bytes DESC, messages DESC, job_id, sender, receiver
-- table: id?, sender, receiver, messages, bytes, mean_bytes
-- cards: message-total
-- empty: no-messages
SELECT j.id AS job, j.job_id, {job_label} AS id, m.sender, m.receiver, sum(m.messages) AS messages,
       sum(m.bytes) AS bytes, 1.0 * sum(m.bytes) / sum(m.messages) AS mean_bytes, j.incomplete
FROM {reports/parts/logs}
CROSS JOIN message m NOT INDEXED ON m.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff
WHERE {jobs}
GROUP BY +j.id, m.sender, m.receiver
