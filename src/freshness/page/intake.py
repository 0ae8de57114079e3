"""From the list of inputs to one collection, reading each source once and in the background."""

from functools import partial

from freshness.errors import FreshnessError
from freshness.page.collection import EXAMPLE, collect, to_piece
from freshness.page.inputs import Input, Inputs, Source
from freshness.page.jobs import Job, Jobs
from freshness.page.sources import ReadSource, read_source

READING = "reading"  # the job's name


class Intake:
    def __init__(self) -> None:
        self.collection = collect([to_piece(Input(), EXAMPLE)])  # kept while an input is `unread`
        self.unread: Input | None = None
        self.problems: dict[int, FreshnessError] = {}  # by the input's number
        self._reads: dict[Source, ReadSource] = {}
        self._now = ""
        self._collected: object = None

    def read_of(self, source: Source) -> ReadSource | None:
        return self._reads.get(source)

    def retry(self, source: Source) -> None:
        """Read a source again, if the last try was interrupted."""
        if source in self._reads and isinstance(self._reads[source].error, Interrupted):
            del self._reads[source]

    def follow(self, inputs: Inputs, now: str, jobs: Jobs) -> None:
        """Take what has been read, and ask for the next source that has not."""
        sources = {source for one in inputs for source in (one.source, one.last_good)}
        self._reads = {s: r for s, r in self._reads.items() if s in sources and now == self._now}
        self._now, self.problems = now, {}
        usable: list[tuple[Input, ReadSource]] = []
        for one in inputs:
            for source in one.source, one.last_good:
                if source is None or source.blank:
                    break
                if (read := self._read(source, jobs)) is None:
                    self.unread = one
                    return
                error = read.error or _over_the_limit([read for _, read in usable] + [read])
                if not error:
                    usable.append((one, read))
                    break
                self.problems.setdefault(one.number, error)
        self.unread = None
        if not any(read.finder for _, read in usable):
            usable.append((next(one for one in inputs if not one.source.labels), EXAMPLE))
        if usable != self._collected:
            earlier = self.collection.pieces
            pieces = [to_piece(one, read, earlier) for one, read in usable if read.finder]
            labels = [(one, read.qrels) for one, read in usable if not read.finder]
            self.collection, self._collected = collect(pieces, labels), usable

    def _read(self, source: Source, jobs: Jobs) -> ReadSource | None:
        if source not in self._reads:
            job = jobs.want(READING, (source, self._now), partial(read_source, source, self._now))
            if job.running:
                return None
            self._reads[source] = _outcome(job)
            jobs.forget(READING)
        return self._reads[source]


def _outcome(job: Job[ReadSource]) -> ReadSource:
    return job.result or ReadSource(error=Interrupted(str(job.error)))


class Interrupted(FreshnessError):
    """Reading stopped for a reason outside the input, so trying again may work."""


def _over_the_limit(reads: list[ReadSource]) -> FreshnessError | None:
    """The limits hold for all inputs together."""
    from freshness.reading import PAGE_LIMITS

    try:
        PAGE_LIMITS.check_size(sum(read.size for read in reads))
        PAGE_LIMITS.check_rows(sum(len(read.finder.results.ids) for read in reads if read.finder))
    except FreshnessError as error:
        return error
    return None
