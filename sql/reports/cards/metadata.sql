-- fact: Metadata: [{opens:open}][, {stats:stat}][, {seeks:seek}][, {syncs:sync}]
SELECT nullif(sum(opens), 0) AS opens, nullif(sum(stats), 0) AS stats,
       nullif(sum(seeks), 0) AS seeks, nullif(sum(syncs), 0) AS syncs
FROM {reports/parts/groups} WHERE counted & 8
