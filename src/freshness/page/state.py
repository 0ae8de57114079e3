"""Everything that the page knows: what the user entered, and what follows from it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from freshness.decay import MODELS, Decay
from freshness.errors import FreshnessError
from freshness.page.data import Data
from freshness.page.loaded import EXAMPLE, Loaded, Unreadable, load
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
OPENING_FORM = {
    "model": "exponential",
    "half_life": "60d",
    "cutoff": "180d",
    "penalty": "0.3",
    "cost": "4%",
}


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
        self.history: list[tuple[Data, dict[str, str] | None]] = []  # with the form, if it changed
        self.lost = ""  # says what the last action replaced, to offer it back
        self.drafts: dict[tuple[int, str], tuple[str, str]] = {}  # bad cells: text and message
        self.view, self.query, self.page = VIEWS[0], "", 0
        self.show_latest = False  # turn to the latest part once it can be read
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
        self.unreadable: Unreadable | None = None
        self.loaded = cast(Loaded, load(self.data))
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
            self._remember(None)
        if [part.content for part in data.parts] != [part.content for part in self.data.parts]:
            self.drafts, self.opened, self.page, self.warning = {}, None, 0, ""
        self.data = data

    def adopt(self, decay: Decay) -> None:
        """Fill in the form. What the other models' own fields hold is kept."""
        self._remember(dict(self.form))
        self.form |= {parameter.name: "" for parameter in SHARED} | decay.to_dict()
        self.lost = f"Now using {decay}."

    def _remember(self, form: dict[str, str] | None) -> None:
        self.history = [*self.history[1 - UNDO_STEPS :], (self.data, form)]

    @property
    def results(self) -> Results:
        return self.loaded.results

    @property
    def problem(self) -> FreshnessError | None:
        return self.unreadable.error if self.unreadable else None

    @property
    def part(self) -> int:
        """The place of the part in question: one that cannot be read, or else the query's own."""
        return self.unreadable.part if self.unreadable else self.loaded.homes[self.query].part

    @property
    def reading(self) -> "Reading | None":
        """How that part was read, if it could be."""
        return None if self.unreadable else self.loaded.pieces[self.part].reading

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
        return self.memo("qrels", (self.data.qrels, self.loaded), self._merged_qrels)

    def _merged_qrels(self) -> Qrels:
        qrels: Qrels = {}
        if self.data.qrels:
            from freshness.reading import decode
            from freshness.tuning import read_qrels

            content = self.data.qrels[1]
            qrels = read_qrels(content if isinstance(content, str) else decode(content))
        return qrels | {q: qrels.get(q, {}) | grades for q, grades in self.loaded.grades.items()}

    def refresh(self) -> None:
        self._refresh_results()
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
        before = self.loaded
        found = self.memo("loaded", self.data.filled, lambda: load(self.data, before.pieces))
        self.unreadable = found if isinstance(found, Unreadable) else None
        self.loaded = before if isinstance(found, Unreadable) else found
        homes = self.loaded.homes
        if self.show_latest and not self.unreadable:
            self.show_latest, last = False, len(self.loaded.pieces) - 1
            if last:
                self.query = next(name for name, home in homes.items() if home.part == last)
        if self.query not in homes:
            self.query = next(iter(homes))

    def _rank(self, decay: Decay) -> None:
        results, query = self.results, self.query
        first = self.memo("first ranking", (results, query), lambda: results.rank(query, decay))
        self.ranking = self.memo(
            "ranking",
            (results, query, decay),
            lambda: first if first.decay == decay else first.under(decay),
        )
        self.decay = decay
