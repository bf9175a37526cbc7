"""Scores one large target in two processes. The result is that of one."""

from __future__ import annotations

import multiprocessing
import signal
from collections import Counter
from multiprocessing.connection import Connection

from rulecheck.dsl.model import Rule

from ..evaluate.review import Review


def score_in_two_processes(review: Review) -> None:
    """Rows with the same body read the same facts, so the commonest body goes to a forked copy of the review.

    Whatever that copy fails to deliver is simply worked out here later.
    """
    rules = review.wanted_rules()
    bodies = Counter(map(_body, rules))
    if len(bodies) < 2:
        return
    commonest = bodies.most_common(1)[0][0]
    theirs = [rule for rule in rules if _body(rule) == commonest]
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    helper = context.Process(target=_score, args=(review, theirs, receiver, sender), daemon=True)
    with receiver:
        try:
            with sender:
                helper.start()
            for rule in rules:
                if _body(rule) != commonest:
                    review.result(rule)
            review.adopt(*receiver.recv())
        except (EOFError, OSError):
            return
        finally:
            if helper.pid:
                helper.kill()
                helper.join()


def _body(rule: Rule) -> str:
    return rule.scoring.points.text if rule.scoring else ""


def _score(review: Review, rules: list[Rule], receiver: Connection, sender: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # If the parent is gone, sending ends this process quietly.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    receiver.close()
    sender.send(([review.result(rule) for rule in rules], review.target.problems))
