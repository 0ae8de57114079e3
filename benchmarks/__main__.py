"""Runs the benchmarks named, or all, and prints Markdown tables. Use an idle machine."""

import sys
from importlib import import_module

BENCHMARKS = ("startup", "page", "rerank", "adapters", "reading", "tuning")
VERDICTS = {True: "met", False: "**missed**", None: ""}

names = sys.argv[1:] or BENCHMARKS
if unknown := set(names).difference(BENCHMARKS):
    sys.exit(f"No benchmark is called {unknown.pop()}. There are: {', '.join(BENCHMARKS)}")
for name in names:
    print(f"\n### {name.capitalize()}\n\n| What | Ours | Beside | Result | Target | |")
    print("| --- " * 6 + "|")
    for *cells, met in import_module(f"benchmarks.{name}").run():
        print(f"| {' | '.join([*cells, VERDICTS[met]])} |", flush=True)
