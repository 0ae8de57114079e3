"""A synthetic help centre with labels, for trying the tuner without data of one's own."""

import csv
import io
import random
from datetime import date, timedelta

ASKED = date(2026, 1, 31)
SUBJECTS = (
    *("billing", "single sign-on", "API keys", "webhooks", "data export", "team roles"),
    *("the mobile app", "backups", "audit logs", "custom domains", "notifications", "reports"),
)
# A query's wording, its answer's title, and whether that answer goes out of date.
QUESTIONS = (
    ("how do I set up {}", "Setting up {}", True),
    ("what do I pay for {}", "Pricing for {}", True),
    ("what are the limits on {}", "Limits on {}", True),
    ("how do I fix errors in {}", "Troubleshooting {}", True),
    ("who can change {}", "Permissions for {}", True),
    ("why would I use {}", "An introduction to {}", False),
)


def synthetic_example(seed: int = 0) -> str:
    """CSV text. Most answers have an outdated earlier edition that matches about as well."""
    rng = random.Random(seed)
    pages = []  # subject, question, title, age in days, whether outdated
    for subject in SUBJECTS:
        for question, (_, title, changes) in enumerate(QUESTIONS):
            age = rng.randint(3, 120) if changes else rng.randint(30, 300)
            pages.append((subject, question, title.format(subject), age, False))
            if changes:
                age += rng.randint(100, 700)
                edition = f"{title.format(subject)} ({(ASKED - timedelta(age)).year} edition)"
                pages.append((subject, question, edition, age, True))

    text = io.StringIO()
    text.write("query_id,query,doc_id,title,score,updated_at,query_time,relevance\n")
    writer = csv.writer(text, lineterminator="\n")
    asked = [(subject, question) for subject in SUBJECTS for question in range(len(QUESTIONS))]
    for number, (subject, question) in enumerate(asked, 1):
        hits = []
        for page, (about, answers, title, age, outdated) in enumerate(pages, 1):
            answer = (about, answers) == (subject, question)
            score = 0.52 + 0.16 * (about == subject) + 0.14 * (answers == question)
            score += rng.gauss(0.04 if answer and outdated else 0, 0.035)
            grade = (-1 if outdated else 1) if answer else 0
            hits.append((round(score, 4), f"page-{page}", title, ASKED - timedelta(age), grade))
        query = f"synthetic-{number}", QUESTIONS[question][0].format(subject)
        for score, name, title, updated, grade in sorted(hits, reverse=True)[:25]:
            writer.writerow((*query, name, title, score, updated, ASKED, grade))
    return text.getvalue()
