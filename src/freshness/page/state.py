"""Everything that the page knows: what the user entered, and what follows from it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from freshness.decay import MODELS, Decay
from freshness.errors import FreshnessError
from freshness.page.data import EXAMPLE, Data, Input, edited
from freshness.page.tuner import Tuner
from freshness.parameters import SHARED
from freshness.ranking import Ranking
from freshness.results import Results

if TYPE_CHECKING:
    from freshness.reading import Reading

T = TypeVar("T")
Qrels = dict[str, dict[str, int]]

VIEWS = ("compare", "tune", "export")
PAGE_SIZE = 50
UNDO_STEPS = 100
OPENING_FORM = {"model": "exponential", "half_life": "60d", "cutoff": "180d", "penalty": "0.3"}


class State:
    """Actions change what was entered, `refresh` works out the rest, and views only read.

    Reading, tuning and exporting are imported where first used, which keeps them out of start-up.
    """

    def __init__(self, address: str = "", embedded: bool = False) -> None:
        self.address, self.embedded = address, embedded
        self.form = dict(OPENING_FORM)  # the setting as typed
        self.preset = ""
        self.pinned: Decay | None = None
        self.data = Data()
        self.history: list[Data] = []
        self.drafts: dict[tuple[int, str], tuple[str, str]] = {}  # bad cells: text and message
        self.view, self.query, self.page = VIEWS[0], "", 0
        self.opened: int | None = None  # the row that is explaining itself
        self.in_sight = range(PAGE_SIZE)  # during a drag, only these rows of the page are redrawn
        self.grading = False
        self.tuner = Tuner()
        self.target = "python"
        self.export_options: dict[str, str] = {}
        self.sharing, self.share_documents, self.theme = False, False, "auto"
        self.warning = ""  # about something other than the data, such as a link that won't open
        self.unsaved = False  # the data is too large to survive a reload

        # Derived. Where an entry is bad these keep their last good values.
        self.decay = Decay.from_dict({"half_life": OPENING_FORM["half_life"]})
        self.errors: dict[str, str] = {}  # by parameter
        self.problem: FreshnessError | None = None  # why the input cannot be read
        self.reading: Reading | None = None
        self.given: Results = EXAMPLE  # before edits
        self.results: Results = EXAMPLE
        self.own_grades: Qrels = {}
        self.ranking: Ranking[int] = EXAMPLE.rank("", self.decay)
        self._memos: dict[str, tuple[object, Any]] = {}

    def memo(self, name: str, key: object, compute: Callable[[], T]) -> T:
        """The value that `compute` last gave under this name, unless `key` has changed since."""
        if name not in self._memos or self._memos[name][0] != key:
            self._memos[name] = (key, compute())
        value: T = self._memos[name][1]
        return value

    def change_data(self, data: Data, undoable: bool = True) -> None:
        if undoable and data != self.data:
            self.history = [*self.history[1 - UNDO_STEPS :], self.data]
        if data.inputs != self.data.inputs:
            self.drafts, self.opened, self.page, self.warning = {}, None, 0, ""
        self.data = data

    def set_decay(self, decay: Decay) -> None:
        """Fill in the form. What the other models' own fields hold is kept."""
        shared = {parameter.name: "" for parameter in SHARED}
        self.form |= shared | decay.to_dict()

    @property
    def stale(self) -> bool:
        """Whether something entered is bad, so that what shows is the last good result."""
        return bool(self.errors or self.problem or self.drafts)

    @property
    def visible(self) -> slice:
        return slice(self.page * PAGE_SIZE, (self.page + 1) * PAGE_SIZE)

    @property
    def before(self) -> tuple[list[int], list[int]]:
        """The order and ranks to compare with: the pinned setting's, or else the original ones."""
        ranking, pinned = self.ranking, self.pinned
        if pinned is None:
            return ranking.original_order, ranking.original_ranks

        def ranked() -> tuple[list[int], list[int]]:
            # The pin may come from before there were undated rows to refuse.
            decay = pinned.replace(undated="oldest") if pinned.undated == "error" else pinned
            order = ranking.under(decay).order
            return order, [1 + place for place in sorted(range(len(order)), key=order.__getitem__)]

        return self.memo("pinned", (self.results, self.query, pinned), ranked)

    @property
    def qrels(self) -> Qrels:
        """The grades from a qrels file, and over them those given on the page."""
        return self.memo("qrels", (self.data.qrels, self.own_grades), self._merged_qrels)

    def _merged_qrels(self) -> Qrels:
        qrels: Qrels = {}
        if self.data.qrels:
            from freshness.reading import decode
            from freshness.tuning import read_qrels

            content = self.data.qrels[1]
            qrels = read_qrels(content if isinstance(content, str) else decode(content))
        return qrels | {q: qrels.get(q, {}) | grades for q, grades in self.own_grades.items()}

    def refresh(self) -> None:
        self._refresh_results()
        if self.query not in self.results.queries:
            self.query = next(iter(self.results.queries))
        model = MODELS[self.form["model"]]
        self.errors, values = {}, {}
        for parameter in model.own + SHARED:
            try:
                values[parameter.name] = parameter.read(self.form.get(parameter.name))
            except FreshnessError as error:
                self.errors[parameter.name] = str(error)
        decay = self.decay if self.errors else model(**values)
        try:
            self._rank(decay)
        except FreshnessError as error:  # undated rows, under undated=error
            self.errors["undated"] = str(error)
            self._rank(decay.replace(undated="oldest"))
        self.page = max(0, min(self.page, (len(self.ranking) - 1) // PAGE_SIZE))

    def _refresh_results(self) -> None:
        data = self.data
        reading = self.memo("reading", (data.inputs, data.options), lambda: _read(data))
        self.problem = reading if isinstance(reading, FreshnessError) else None
        if isinstance(reading, FreshnessError):
            return
        self.reading, self.given = reading, reading.results if reading else EXAMPLE
        self.results, self.own_grades = self.memo(
            "edited", (self.given, data.edits), lambda: edited(self.given, data.edits)
        )

    def _rank(self, decay: Decay) -> None:
        results, query = self.results, self.query
        first = self.memo("first ranking", (results, query), lambda: results.rank(query, decay))
        self.ranking = self.memo(
            "ranking",
            (results, query, decay),
            lambda: first if first.decay == decay else first.under(decay),
        )
        self.decay = decay


def _read(data: Data) -> "Reading | FreshnessError | None":
    inputs: tuple[Input, ...] = data.inputs
    if not inputs:
        return None
    from freshness.reading import PAGE_LIMITS, ReadOptions, Source, read

    try:
        return read([Source(*one) for one in inputs], ReadOptions(**data.options), PAGE_LIMITS)
    except FreshnessError as error:
        return error
