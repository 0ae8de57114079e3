"""The page's cycle: an action, then background work, drawing, effects and saving, each when due."""

from pyscript import window

from freshness.errors import FreshnessError
from freshness.page.actions import Event, perform
from freshness.page.background import update
from freshness.page.browser.address import Address
from freshness.page.browser.effects import Effects
from freshness.page.browser.loop import Loop
from freshness.page.browser.screen import Screen, by_id, root
from freshness.page.effects import Effect, Say
from freshness.page.intake import READING
from freshness.page.jobs import Job
from freshness.page.packs import DownloadFailed
from freshness.page.state import State

REST_MS = 150  # how long a drag must pause before the slower views, the link and storage catch up
SLICE_SECONDS = 0.03  # of background work, between two chances to paint
PATIENCE_SECONDS = 0.25  # reading that takes no longer is done before drawing, with no progress bar


class Controller:
    def __init__(self, state: State) -> None:
        self.state, self.loop, self.screen = state, Loop(self.fail), Screen(state)
        self.effects, self.address = Effects(self.loop), Address(state)
        self.due: list[Effect] = [self.address.said] if self.address.said else []
        self.frame_due = False
        self.waiting: Job[object] | None = None  # for a library to download
        self.started: Job[object] | None = None

    def act(self, name: str, event: Event) -> None:
        """Change the state. The caller says when to `show` it."""
        if name != "slider":  # a burst of moves is ranked once
            self.screen.drag(False)
            update(self.state)  # an edit that this very gesture ended may not be drawn yet
        entries = self.state.entries
        self.due += perform(self.state, name, event)
        if self.state.entries != entries:
            self.effects.hush()  # an offer to undo is about the step before
        self.address.note_view()

    def follow_address(self) -> None:
        self.effects.hush()
        if said := self.address.follow():
            self.due.append(said)
        self.show()

    def show(self) -> None:
        self.update()
        self.screen.draw()
        due, self.due = self.due, []
        for effect in due:
            self.effects.perform(effect)
        self.loop.later(self._rest, REST_MS)
        if self.state.jobs.next and not self.screen.dragging:
            self.loop.later(self._work, 0)
        if root.dataset.state == "loading" and not self.waiting:
            root.dataset.state = "ready"

    def update(self) -> None:
        update(self.state)
        while (job := self.state.jobs.get(READING)) and job is not self.started:
            self.started = job
            self.loop.attempt(self._advance, job, PATIENCE_SECONDS)
            update(self.state)

    def show_next_frame(self) -> None:
        """However many changes come before that frame, they are drawn once."""
        if not self.frame_due:
            self.frame_due = True
            window.requestAnimationFrame(self.loop.callback(self._frame))

    def _frame(self, time: float) -> None:
        self.frame_due = False
        self.show()

    def _rest(self) -> None:
        if self.screen.dragging:
            self.screen.drag(False)
            self.show()
        unsaved = self.state.unsaved
        self.address.save()
        if unsaved != self.state.unsaved:
            self.screen.put(["sources"])

    def _work(self) -> None:
        if not (found := self.state.jobs.next) or found[1] is self.waiting:
            return
        name, job = found
        self.loop.attempt(self._advance, job, SLICE_SECONDS)
        if not job.running:
            self.show()
        elif bar := by_id(f"progress-{name}"):
            bar.value = job.progress
        self.loop.later(self._work, 0)

    def _advance(self, job: Job[object], seconds: float) -> None:
        """If this needs a library, the loop downloads that and calls it again."""
        resumed, self.waiting = self.waiting is job, job
        try:
            if job.running:
                job.work(seconds)
        except DownloadFailed as failure:
            self._give_up(job, str(failure))
        except Exception as fault:
            self._give_up(job, f"That did not work: {fault}")
            raise
        self.waiting = None
        if resumed:
            self.show_next_frame()

    def _give_up(self, job: Job[object], reason: str) -> None:
        self.waiting = None
        if job is self.state.jobs.get(READING):
            self.act("stop_reading", Event(value=reason))
        job.fail(FreshnessError(reason))

    def fail(self, reason: str) -> None:
        self.effects.say(Say(f"That did not work: {reason}"))
        window.freshness.fail(reason)  # which shows only if the page has yet to start
