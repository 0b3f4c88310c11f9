"""From a network's responses to the shortest list of rules for one table."""

from itertools import combinations

import numpy as np

from ...arrays import Floats, Ints
from ...brain.table.matching import distinct, tally
from ...fit.calibration import STATELESS_ROW_GAIN, STATELESS_ROWS
from .row_cost import Price, price_of_a_row
from .rule_list import RuleList, shorten
from .rule_tree import Rule, find_rules

_MOST_RULES, _MOST_COLUMNS, _MOST_CONTEXTS = 60, 6, 2000
# How much worse it is to spoil a context than it is good to mend one.
_CAUTIONS = (1, 3, 10)


def draft_table(contexts: Ints, counts: Ints, responses: Floats) -> RuleList:
    """Draft a table's rules. Column 0 of `contexts` is the state."""
    price = price_of_a_row(counts, len(counts))
    draft = _drafted(contexts, counts, responses, price)
    # The fewer rows a machine turns out to need, the less likely is any further one.
    if price.is_for_a_machine and (fairer := price_of_a_row(counts, len(draft.rules))) != price:
        draft = _drafted(contexts, counts, responses, fairer)
    return _shortest(draft)


def draft_stateless(contexts: Ints, counts: Ints, responses: Floats, is_held: bool) -> RuleList:
    """Draft rules that never ask the state, which must be the same in all contexts.

    Where an action `is_held`, one slip fills many rows of the log, so a rule must mend more.
    """
    has_slips = np.count_nonzero(counts) > len(counts)
    if not (is_held and has_slips):
        draft = draft_table(contexts, counts, responses)
        draft.fallback = int(draft.otherwise[0])
        return draft
    worth = max(STATELESS_ROW_GAIN * counts.sum(), 0.5)
    draft = _drafted(contexts, counts, responses, Price(worth, worth))
    draft.fallback = int(draft.otherwise[0])
    shorten([draft], 0, STATELESS_ROWS)
    return _shortest(draft)


def _drafted(contexts: Ints, counts: Ints, responses: Floats, price: Price) -> RuleList:
    """Each context's lessons are shared out as the network responds to it."""
    shares = responses / responses.sum(axis=1, keepdims=True)
    votes = (shares * counts.sum(axis=1, keepdims=True)).round(6)
    draft = RuleList(contexts, counts, votes, *find_rules(contexts, votes, price))
    draft.merge()
    return draft


def _shortest(draft: RuleList) -> RuleList:
    """Write the same decisions as a general rule with patches, if that takes fewer rules."""
    rows, width = draft.contexts.shape
    if not 3 < len(draft.rules) <= _MOST_RULES or width > _MOST_COLUMNS or rows > _MOST_CONTEXTS:
        return draft
    wanted, kinds = draft.routes()[1], draft.votes.shape[1]
    shapes = [each for size in range(1, width + 1) for each in combinations(range(width), size)]
    groupings = [distinct([draft.contexts[:, at] for at in shape], rows) for shape in shapes]
    patterns = [
        dict(zip(shape, codes, strict=True))
        for shape, (contexts, _) in zip(shapes, groupings, strict=True)
        for codes in contexts.tolist()
    ]
    firsts = np.cumsum([0, *(len(contexts) for contexts, _ in groupings)])
    groups = np.array([which for _, which in groupings]) + firsts[:-1, None]
    everyone = tally(groups.ravel(), len(patterns), np.tile(wanted, len(shapes)), kinds)

    def patched(fallback: int, caution: int) -> RuleList:
        """Stack rules on a fallback, each the one that mends the most for what it spoils."""
        new = RuleList(draft.contexts, draft.counts, draft.votes, [], fallback)
        actions = new.otherwise.copy()
        while (is_wrong := actions != wanted).any():
            if len(new.rules) > 1.5 * len(draft.rules):
                return draft
            missed = np.tile(wanted[is_wrong], len(shapes))
            mends = tally(groups[:, is_wrong].ravel(), len(patterns), missed, kinds)
            right = everyone - mends
            spoils = right.sum(axis=1, keepdims=True) - right
            pattern, action = divmod(int((mends - caution * spoils).argmax()), kinds)
            new.rules.insert(0, Rule(patterns[pattern], action))
            actions[new.matches(patterns[pattern])] = action
        new.merge()
        return new

    fallbacks = sorted(
        {draft.fallback, int(np.bincount(wanted, draft.counts.sum(axis=1)).argmax())}
    )
    drafts = [draft, *(patched(each, caution) for each in fallbacks for caution in _CAUTIONS)]
    return min(drafts, key=lambda each: (len(each.rules), sum(len(r.when) for r in each.rules)))
