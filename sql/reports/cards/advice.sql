-- fact: {finding}: about {cost_s}[, {cost_share} of the run][, in {path}]
-- fact: {finding}: {evidence}
-- fact: {finding}: Change: {advice}
SELECT * FROM (
{findings})
