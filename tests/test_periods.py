"""The period that a query names, and the many things that only look like one."""

import math
from datetime import date

import pytest

from freshness import FreshnessError
from freshness.values.dates import to_epoch
from freshness.values.periods import read_period, to_period

NOW = to_epoch("2024-08-14T15:00Z")  # a Wednesday

NAMED = {
    "what shipped in May 2023": "2023-05-01 to 2023-05-31",
    "What Shipped In MAY 2023?": "2023-05-01 to 2023-05-31",
    "may 2023 release notes": "2023-05-01 to 2023-05-31",
    "release notes from Sept. 2022": "2022-09-01 to 2022-09-30",
    "who called on 8 May, 2023?": "2023-05-08",
    "on the 8th of May 2023": "2023-05-08",
    "the picture shared on December 1,2023": "2023-12-01",
    "it aired on Sunday, Jan. 7, 2024": "2024-01-07",
    "outage 2023-05-08": "2023-05-08",
    "2023-05-08": "2023-05-08",
    "hires during 2021": "2021-01-01 to 2021-12-31",
    "in 2021, who joined?": "2021-01-01 to 2021-12-31",
    "what in 2021 was new": "2021-01-01 to 2021-12-31",
    "Q3 2024": "2024-07-01 to 2024-09-30",
    "revenue in Q3 2024": "2024-07-01 to 2024-09-30",
    "Acme revenue for Q3 2024": "2024-07-01 to 2024-09-30",
    "the first quarter of 2024": "2024-01-01 to 2024-03-31",
    "prices as of March 2022": "2022-03-01 to 2022-03-31",
    "classes in mid-August 2023": "2023-08-01 to 2023-08-31",
    "before 2020": "before 2020-01-01",
    "until May 2020": "before 2020-06-01",
    "after 2020": "since 2021-01-01",
    "changes since June": "since 2024-06-01",
    "changes since November": "since 2023-11-01",
    "what broke in march": "2024-03-01 to 2024-03-31",
    "the call on May 8": "2024-05-08",
    "in March last year": "2023-03-01 to 2023-03-31",
    "last August": "2023-08-01 to 2023-08-31",
    "yesterday": "2024-08-13",
    "Yesterday's incidents": "2024-08-13",
    "since yesterday": "since 2024-08-13",
    "what did we decide last week?": "2024-08-05 to 2024-08-11",
    "news this week": "2024-08-12 to 2024-08-18",
    "last month": "2024-07-01 to 2024-07-31",
    "last Monday": "2024-08-12",
    "in the last 7 days": "2024-08-07 to 2024-08-14",
    "in the past month": "2024-07-14 to 2024-08-14",
    "2 hours ago": "2024-08-14T13:00:00Z to 2024-08-14T14:00:00Z",
    "3 days ago": "2024-08-11",
    "two years ago": "2022-01-01 to 2022-12-31",
    "a week ago": "2024-08-05 to 2024-08-11",
    "the week before 16 November 2023": "2023-11-09 to 2023-11-15",
    "between August 11 and August 15 2023": "2023-08-11 to 2023-08-15",
    "between 2019 and 2021": "2019-01-01 to 2021-12-31",
    "from November to February 2023": "2022-11-01 to 2023-02-28",
    "last week, as mentioned on November 6, 2023": "2023-11-06",
    "from March 2023 onwards": "since 2023-03-01",
    "from 2023 onwards": "since 2023-01-01",
    "from January 2024 to present": "since 2024-01-01",
    "starting May 2023": "since 2023-05-01",
    "in 2023 or later": "since 2023-01-01",
    "newer than May 2023": "since 2023-06-01",
    "earlier than March 2024": "before 2024-03-01",
    "no later than May 2023": "before 2023-06-01",
    "more than 2 years ago": "before 2023-01-01",
    "less than 3 days ago": "since 2024-08-11",
    "over the last 7 days": "2024-08-07 to 2024-08-14",
    "before the end of 2023": "before 2024-01-01",
    "after the start of 2023": "since 2023-01-01",
    "in May and June 2023": "2023-05-01 to 2023-06-30",
    "Q4 last year": "2023-10-01 to 2023-12-31",
    "5-7 May 2023": "2023-05-05 to 2023-05-07",
    "between 5 and 7 May 2023": "2023-05-05 to 2023-05-07",
    "hires from 2019 to 2021": "2019-01-01 to 2021-12-31",
    "between 2019-2021": "2019-01-01 to 2021-12-31",
    "in 2023-05": "2023-05-01 to 2023-05-31",
    "last 6 months of incidents": "2024-02-14 to 2024-08-14",
    "Standup 2023-05-08": "2023-05-08",
    "Incidents March 2023": "2023-03-01 to 2023-03-31",
    "Windows Server 2019 patches in May 2023": "2023-05-01 to 2023-05-31",
}
UNNAMED = [
    "",
    "2023",
    "Windows Server 2019",
    "install it on Windows Server 2019",
    "RFC 2001",
    "defined in RFC 2001",
    "version 0.22.0",
    "fixed in 2023.1",
    "changes in 1.2021",
    "may I",
    "May I log in before I pay?",
    "who may be in charge",
    "the user who logs in may be asked",
    "CVE-2021-22569",
    "gpt-4o-2024-05-13 pricing",
    "api-version=2023-05-15",
    "API version 2023-05-15",
    "https://example.org/2023-05-08/notes",
    "Windows 10 May 2020 Update",
    "bugs in Windows 10 October 2018 Update",
    "Audi Q3 2024",
    "Theresa May 2017",
    "upgrade from 2019 to 2022",
    "the difference between 2019 and 2022",
    "split it in 2000 chunks",
    "a timeout after 2000 ms",
    "keys in 2048 bit",
    "is it in 2019 edition",
    "what happens in 1984's ending",
    "in August Wilson's plays",
    "listen on 2000",
    "USA Today",
    "who hosts Last Week Tonight",
    "the last week of pregnancy",
    "Cyberpunk 2077",
    "scores in 2022 compared with 2018",
    "in May 2022 or in June 2023",
    "not in 2023",
    "outside of March 2024",
    "in May, June and July 2023",
    "in May and July 2023",
    "Q1 and Q2 2024",
    "twenty two years ago",
    "what is the refund policy today",
    "the price as of today",
    "how do I get today's date in python",
    "gpt-4o 2024-08-06 pricing",
    "compatibility_date 2024-09-23",
    "timeout after 2000",
    "my last year at university",
    "what's coming in April",
    "Visual Studio March 2022",
    "on 31 February 2023",
    "46,000 years ago",
    "march of the penguins",
    "in May 2023 " * 200,
]


@pytest.mark.parametrize("query", NAMED)
def test_a_named_period(query):
    assert str(read_period(query, NOW)) == NAMED[query]


@pytest.mark.parametrize("query", UNNAMED, ids=lambda query: query[:40])
def test_in_doubt_there_is_none(query):
    assert read_period(query, NOW) is None


def test_a_period_ends_where_the_next_day_starts_and_keeps_its_words():
    period = read_period("what shipped in May 2023?", NOW)
    assert period == (to_epoch("2023-05-01"), to_epoch("2023-06-01"), "in May 2023")


@pytest.mark.parametrize("query", NAMED)
def test_a_period_as_shown_can_be_typed_back(query):
    period = read_period(query, NOW)
    assert to_period(str(period), NOW)[:2] == period[:2]


def test_a_callers_own_period():
    assert to_period((date(2030, 1, 1), None), NOW)[:2] == (to_epoch("2030-01-01"), math.inf)
    assert str(to_period("2021", NOW)) == "2021-01-01 to 2021-12-31"
    assert str(to_period("2030", NOW)) == "2030-01-01 to 2030-12-31"


@pytest.mark.parametrize(
    "period", ["soon", ("2023-06-01", "2023-05-01"), (None, None), ("2023-05-01",), 7, ("x", "y")]
)
def test_a_bad_period(period):
    with pytest.raises(FreshnessError) as caught:
        to_period(period, NOW)
    assert caught.value.option == "period"
