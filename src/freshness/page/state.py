"""Everything that the page knows: what the user entered, and what follows from it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from freshness.decay import Decay, Exponential, NoDecay
from freshness.errors import FreshnessError
from freshness.notices import Notice
from freshness.page.collection import Collection, Home
from freshness.page.entries import Draft, Entries, Place
from freshness.page.form import read_form, without_refusal
from freshness.page.history import History, Snapshot
from freshness.page.inputs import Input, find_input
from freshness.page.intake import Intake
from freshness.page.jobs import Jobs
from freshness.page.packs import DownloadFailed
from freshness.page.row_keys import RowKey
from freshness.page.rule_fields import RuleFields, rule_fields
from freshness.policy import Policy
from freshness.ranking import Ranking
from freshness.results import Results

T = TypeVar("T")

PAGE_SIZE = 50
NO_ROW = -1
_ANY_DECAY = NoDecay()
NOT_TAKEN = "Not applied yet. Enter keeps it, and Escape takes it back."


class State:
    """Actions change `entries` and `place`, `refresh` works out the rest, and views only read."""

    def __init__(self, address: str = "", embedded: bool = False) -> None:
        self.address, self.embedded = address, embedded
        self.entries, self.place, self.history = Entries(), Place(), History()
        self.warning = ""  # about the last thing done, such as opening a broken link
        self.unsaved = False  # the inputs are too large to survive a reload
        self.in_sight = range(PAGE_SIZE)  # during a drag, only these rows of the page are redrawn
        self.jobs = Jobs()
        self.finished_search: Any = None  # see `tuner.Finished`

        # Derived. Where an entry is bad these keep their last good values.
        self.intake = Intake()
        self.policy = Policy(Exponential(self.entries.form["half_life"]))
        self.errors: dict[str, str] = {}  # by field of the form
        self.query, self.page = "", 0
        self.ever_sound = False  # until then, what is on show is only the example
        self.ranking: Ranking[int] = self.results.rank(self.query, self.policy)
        self._memos: dict[str, tuple[object, Any]] = {}

    def enter(self, **changes: Any) -> None:
        self.entries = replace(self.entries, **changes)

    def go(self, **changes: Any) -> None:
        self.place = replace(self.place, **changes)

    @property
    def snapshot(self) -> Snapshot:
        return Snapshot(self.entries, replace(self.place, query=self.query, held=(), typing=None))

    def memo(self, name: str, key: object, compute: Callable[[], T]) -> T:
        """The value that `compute` last gave under this name, unless `key` has changed since."""
        if name not in self._memos or self._memos[name][0] != key:
            self._memos[name] = (key, compute())
        value: T = self._memos[name][1]
        return value

    @property
    def collection(self) -> Collection:
        return self.intake.collection

    @property
    def results(self) -> Results:
        return self.collection.results

    @property
    def decay(self) -> Decay:
        """The policy's main decay."""
        return self.policy.decay

    @property
    def rules(self) -> Policy:
        """All of the policy that a drag leaves alone."""
        return self.policy.replace(decay=_ANY_DECAY)

    @property
    def rule_fields(self) -> RuleFields:
        reads = [piece.read for piece in self.collection.pieces]
        return self.memo("rule fields", reads, lambda: rule_fields(self.collection))

    @property
    def unmatched(self) -> list[Notice]:
        """Notices on the policy's fields and rules that match no row of any query."""
        key = (self.collection, self.rules)
        return self.memo("unmatched", key, lambda: self.results.unmatched(self.policy))

    @property
    def home(self) -> Home:
        """Where the query on show came from."""
        return self.collection.homes[self.query]

    @property
    def selected(self) -> Input:
        """The input in the box."""
        inputs = self.entries.inputs
        chosen = find_input(inputs, self.place.input)
        return chosen or find_input(inputs, self.home.piece.input.number) or inputs[0]

    @property
    def box_text(self) -> str:
        """Blank for a file that is too large for the box, or that is not text."""
        source = self.selected.source
        if isinstance(source.content, str):
            return source.content
        read = self.intake.read_of(source)
        return read.text if read else ""

    @property
    def editable(self) -> bool:
        """Whether the rows on show are those of their input as it now stands."""
        return not self.intake.unread and self.home.piece.input.number not in self.intake.problems

    def option(self, name: str, usual: str = "") -> str:
        return self.entries.options.get(name, usual)

    def new_draft(self, name: str, row: int, text: str, error: str = "") -> Draft:
        """A cell's draft belongs to its row, a period's to its query, and others' to the input."""
        number = self.home.piece.input.number
        if row != NO_ROW:
            return Draft(name, number, self.home.key(row), text, error)
        if name == "period":
            return Draft(name, number, RowKey(0, self.home.query), text, error)
        return Draft(name, self.selected.number, None, text, error)

    def draft(self, name: str, row: int = NO_ROW) -> Draft | None:
        """What a field holds that has not been taken, with the message to show beside it."""
        if not any(draft.name == name for draft in self.entries.drafts):
            return None
        wanted = self.new_draft(name, row, "")[:3]
        draft = next((one for one in self.entries.drafts if one[:3] == wanted), None)
        if draft and not draft.error and self.place.typing != (name, row):
            return draft._replace(error=NOT_TAKEN)
        return draft

    @property
    def bad_cells(self) -> list[tuple[str, int, str]]:
        """The query, row and column of each cell whose text is not in the ranking."""
        return [
            (query, row, draft.name.removeprefix("cell."))
            for draft in self.entries.drafts
            if draft.row and draft.name.startswith("cell.")
            for query, home in self.collection.homes.items()
            if home.piece.input.number == draft.input
            and (row := home.row(draft.row)) is not None
            and row in self.results.queries[query]
            and self.place.typing != (draft.name, row)
        ]

    @property
    def obstacle(self) -> str:
        """Why what is on show is not what was entered, or "" if it is."""
        if self.intake.unread:
            return f"{self.intake.unread.name} is still being read"
        for one in self.entries.inputs:
            if one.number in self.intake.problems:
                return f"{one.name} has not been read"
        if self.errors:
            return f"the setting is not valid ({next(iter(self.errors.values()))})"
        if self.bad_cells:
            return "a cell holds text that has not been applied"
        fields = (draft for draft in self.entries.drafts if not draft.name.startswith("cell."))
        if refused := next((d for d in fields if d.error and self.draft(d.name) == d), None):
            return f"a field is not valid ({refused.error})"
        return ""

    def require_current(self, outcome: str) -> None:
        """Refuse to let the last good result leave the page as if it were the current one."""
        if obstacle := self.obstacle:
            raise FreshnessError(f"{outcome}: {obstacle}.")

    @property
    def visible(self) -> slice:
        return slice(self.page * PAGE_SIZE, (self.page + 1) * PAGE_SIZE)

    @property
    def shown(self) -> list[int]:
        """The table's rows from top to bottom, as places in the ranking's columns."""
        hits = self.ranking.hits
        held = [hits.index(row) for row in self.place.held if row in hits]
        return held or self.ranking.order[self.visible]

    @property
    def before(self) -> tuple[list[int], list[int]]:
        """The order and ranks to compare with: the pinned setting's, or else the original ones."""
        if (pinned := self.entries.pinned) is None:
            return self.ranking.original_order, self.ranking.original_ranks

        def ranked() -> tuple[list[int], list[int]]:
            order = self.results.rank(self.query, usable_on(self.results, self.query, pinned)).order
            return order, [1 + place for place in sorted(range(len(order)), key=order.__getitem__)]

        return self.memo("pinned", (self.collection, self.query, pinned), ranked)

    def refresh(self) -> None:
        self.jobs.pause_all()
        self.intake.follow(self.entries.inputs, self.entries.now, self.jobs)
        self.query = self._query_on_show()
        policy, self.errors = read_form(self.entries.form)
        policy = policy or self.policy
        try:
            self._rank(policy)
        except (FreshnessError, DownloadFailed) as error:
            undated = isinstance(error, FreshnessError) and error.option == "undated"
            self.errors["undated" if undated else "outdated"] = str(error)
            self._rank(usable_on(self.results, self.query, policy))
        self.page = max(0, min(self.place.page, (len(self.ranking) - 1) // PAGE_SIZE))
        self.ever_sound = self.ever_sound or not self.obstacle

    def _query_on_show(self) -> str:
        """One of the selected input's queries, if it has any."""
        homes = self.collection.homes
        own = [name for name, home in homes.items() if home.piece.input.number == self.place.input]
        among = own or list(homes)
        return next((name for name in (self.place.query, self.query) if name in among), among[0])

    def _rank(self, policy: Policy) -> None:
        """A drag changes only the main decay, so what does not depend on that is kept."""
        results, query, decay = self.results, self.query, policy.decay
        rules = (self.collection, query, policy.replace(decay=_ANY_DECAY))
        first = self.memo("first ranking", rules, lambda: results.rank(query, policy))
        self.ranking = self.memo(
            "ranking", (rules, decay), lambda: first if first.decay == decay else first.under(decay)
        )
        self.policy = policy


def usable_on(results: Results, query: str, policy: Policy) -> Policy:
    """Without the parts that these rows make an error: `undated="error"`, or bad expiry dates."""
    policy = without_refusal(policy)
    try:
        results.rulings(query, policy)
    except (FreshnessError, DownloadFailed):
        return policy.replace(outdated=None)
    return policy
