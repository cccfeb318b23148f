-- fact: Messages: [{?incomplete}at least ]{messages:message}[, {bytes}], between {pairs:pair} of ranks
SELECT sum(m.messages) AS messages, sum(m.bytes) AS bytes, count(*) AS pairs,
       max(incomplete) AS incomplete
FROM (
{reports/messages}) m
