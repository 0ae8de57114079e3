"""The JavaScript export, under Node."""

import json
import math
import subprocess
import time

from freshness import Policy
from freshness.values.periods import read_period
from tests.engines.frameworks import Python

# One process serves every case. Its zone is not UTC, which must not move dates without one.
RUNNER = """
import { createInterface } from "node:readline";
process.env.TZ = "Asia/Kolkata";
for await (const line of createInterface({ input: process.stdin })) {
  const revive = (_, value) => (value?.$date ? new Date(value.$date) : value);
  const { text, hits, period } = JSON.parse(line, revive);
  try {
    const { rerank } = await import("data:text/javascript," + encodeURIComponent(text));
    const dates = period?.map((seconds) => seconds && new Date(seconds * 1000));
    const before = JSON.stringify(hits);
    const rows = rerank(hits, { period: dates });
    if (JSON.stringify(hits) !== before) throw new Error("The hits were changed");
    console.log(JSON.stringify({ rows: rows.map((row) => [hits.indexOf(row.hit), row.adjusted]) }));
  } catch (error) {
    console.log(JSON.stringify({ error: String(error) }));
  }
}
"""


class Node(Python):
    target = "javascript"
    in_python = False

    def __init__(self, folder=None):
        command = ["node", "--input-type=module", "--eval", RUNNER]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(command, text=True, **pipes)

    def rerank(self, text, hits, period=None):
        """Each hit's place in `hits` and its adjusted score, from best to worst."""
        ends = period and [None if math.isinf(end) else end for end in period[:2]]
        print(json.dumps({"text": text, "hits": hits, "period": ends}), file=self.process.stdin)
        self.process.stdin.flush()
        answer = json.loads(self.process.stdout.readline())
        if "error" in answer:
            raise RuntimeError(answer["error"])
        return list(map(tuple, answer["rows"]))

    def run(self, text, language, case):
        reads = Policy.of(case.decay).periods
        period = read_period(case.query, case.now or time.time()) if reads else None
        return self.rerank(text, self.hits, period)

    def close(self):
        self.process.communicate()
