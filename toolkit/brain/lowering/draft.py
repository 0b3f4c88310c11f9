"""A program in the making. Each output adds its part to `decide`."""

from collections.abc import Mapping
from dataclasses import replace

from ...formula.tree import Formula, Number, Param, call
from ...logs.labels import is_released, is_switch
from ...program.expressions import Member, Variable, Whole, member, option, own, setting, type_of
from ...program.program import Program, Saving
from ...program.statements import (
    Do,
    Function,
    Let,
    Reach,
    Return,
    Set,
    Statement,
    add_to,
    leaves_in,
    returning,
)
from ...program.types import (
    FLAG,
    NUMBER,
    ByOutput,
    Field,
    Items,
    Keyed,
    Mask,
    Options,
    Record,
    Type,
)
from ..params.model import Setting, Variants
from .chance import DRAW_IF_NONE, RANDOM, SET_SEED, stirred
from .situation import Situation, Sources
from .snapshots import with_snapshots

_STEP = Field("step", NUMBER, "decisions so far", per_episode=True)
_NOW = Field("now", NUMBER, "the NPC's own time, which never falls")


def control_field(name: str, kind: Type = NUMBER, note: str = "", start: float = 0) -> Member:
    """What a control remembers during an episode. Its name may hold a designer's."""
    first = Number(start) if start else None
    return own(Field(name, kind, note, role="control", start=first, per_episode=True))


class Draft:
    """`decide` reads the situation, scores, runs `steps`, remembers, and runs `afterwards`.

    `at_first` works out what scores share. An output that is not among the `columns` stays in a
    local, and fills its own in `at_last`. So does a button whose column is a boolean.
    """

    def __init__(
        self,
        sources: Sources,
        outputs: Mapping[str, Type],
        columns: dict[str, Type],
        teachable: bool,
    ):
        self.teachable = teachable
        self.several = len(columns) > 1
        self.options = {
            name: each if self.several else replace(each, name="action")
            for name, each in outputs.items()
            if isinstance(each, Options)
        }
        kinds = {**outputs, **self.options}
        self._buttons = {n: each for n, each in self.options.items() if columns.get(n) is FLAG}
        given = columns | kinds | dict.fromkeys(self._buttons, FLAG)
        self._fields = {name: Field(name, each, role="action") for name, each in given.items()}
        self.actions: Type = next(iter(kinds.values()))
        self.result: Formula = Variable("action", type=self.actions)
        if self.several:
            note = "One action for each decision."
            self.actions = Record(
                "actions", [self._fields[n] for n in columns], note, is_mapping=True
            )
            self.result = own(Field("actions", self.actions))
        self._locals = {
            name: Variable(name, type=each)
            for name, each in kinds.items()
            if name not in columns or (name in self._buttons and self.several)
        }
        self.situation = Situation(
            sources, {name: self.part(self.result, name) for name in outputs}
        )
        self.s = self.situation.s

        self.mode: Formula = Number(0.0)
        # The mode that the game is told, if the brain has modes.
        self.shown_mode: Formula | None = None
        # For each choice, the `when` of each action that has one.
        self.when_tests: dict[str, dict[str, Formula]] = {}
        self.note = "One NPC."
        self.steps: list[Statement] = []
        self.afterwards: list[Statement] = []
        self.at_first: list[Statement] = []
        self.at_last: list[Statement] = []
        self.methods: list[Function] = []
        self.more_options: list[Options] = []
        self.reserved = ["params"] * bool(sources.params)
        self.saving: Saving | None = None
        self._scores: dict[Field, Formula] = {}
        self._scored: list[Field] = []
        self._masked: list[Field] = []
        self._masks: dict[str, Formula] = {}
        self._draws = self._controls_draw = self._keeps_time = False
        self._all_scores = Field("scores", ByOutput(self._scored), per_episode=True, public=True)
        note = "The actions that the game allows now. Leave it out to allow all."
        self._allowed = Variable("allowed", type=ByOutput(self._masked), note=note)

    def title(self, output: str, noun: str, verb: str = "") -> str:
        """A name for something of one output's, which says whose only if there are several."""
        return " ".join([*[verb] * bool(verb), *[output] * self.several, noun])

    def part(self, actions: Formula, output: str, maybe: bool = False) -> Formula:
        """One output's action, among all that a decision gives."""
        if output in self._locals:
            return self._locals[output]
        return member(actions, self._fields[output], maybe) if self.several else actions

    def together(self, actions: Mapping[str, Formula]) -> Formula:
        if not self.several:
            return next(iter(actions.values()))
        return Whole("", type=self.actions, entries={self._fields[n]: actions[n] for n in actions})

    def score(self, output: str, scores: Whole) -> Formula:
        """Where the scores are kept, for the game to read too."""
        field = Field(output, Keyed(self.options[output], NUMBER), role="action")
        self.note = "One NPC. After a decision, `scores` holds every action's score."
        self._scores[field] = scores
        self._scored.append(field)
        if self.several:
            return member(own(self._all_scores), field)
        self._all_scores = replace(self._all_scores, type=field.type)
        return own(self._all_scores)

    def mask(self, output: str) -> Formula:
        if output not in self._masks:
            self._masks[output] = self._new_mask(output)
        return self._masks[output]

    def _new_mask(self, output: str) -> Formula:
        self._masked.append(Field(output, Mask(self.options[output]), role="action"))
        if self.several:
            return member(self._allowed, self._masked[-1], maybe=True)
        self._allowed = replace(self._allowed, type=self._masked[-1].type)
        return self._allowed

    def now(self) -> Formula:
        """The time, by the brain's clock or else in steps."""
        if self.situation.sources.has_timers:
            return self.situation.timers.now
        # Memory would change what the game must pass to an action's formula.
        self._keeps_time = True
        return own(_NOW if self.situation.has_clock else _STEP)

    def _ticking(self) -> list[Statement]:
        steps: list[Statement] = []

        def stored(time: Formula) -> Member:
            steps.append(Set(own(_NOW), time))
            return own(_NOW)

        def kept(title: str) -> Member:
            return own(Field(title, NUMBER, per_episode=True))

        updates = self.situation.own_time(kept, stored)[1]
        return [*steps, *(Set(*each) for each in updates.items())]

    def random(self, for_control: bool = False) -> Formula:
        self._controls_draw |= for_control
        if self._draws:
            remark = "a number of its own for this decision"
            self.steps.append(Set(RANDOM, stirred(RANDOM), remark=remark))
        else:
            self.steps.append(DRAW_IF_NONE)
            self.methods.append(SET_SEED)
        self._draws = True
        return RANDOM

    def setting(self, name: str, value: Setting, note: str) -> Formula:
        """A named constant, or the knob that stands for it."""
        return self.number(value) if isinstance(value, Param) else setting(name, value, note)

    def number(self, value: Setting) -> Formula:
        return self.situation.number(value)

    def add_variants(self, variants: Variants) -> None:
        options, method = self.situation.knobs.use_variant(variants)
        self.more_options.append(options)
        self.methods.append(method)
        self.reserved += ["use variant"]

    def choose(self, output: str, action: Formula) -> None:
        target = self.decided(output)
        self.steps.append((Let if isinstance(target, Variable) else Set)(target, action))

    def decided(self, output: str) -> Formula:
        """Where an output stands once it is chosen."""
        return self.part(self.result, output)

    def program(self, name: str) -> Program:
        situation = self.situation
        if self.shown_mode is not None:
            body: list[Statement] = [Return(self.shown_mode)]
            note, kind = "The mode of the last decision.", type_of(self.shown_mode)
            self.methods.insert(0, self.method("current mode", [], body, kind, note))
        body = [*self.steps]
        if self._scores:
            scores = Whole("", type=self._all_scores.type, entries=self._scores)
            only = next(iter(self._scores.values()))
            scoring: Statement = Set(own(self._all_scores), scores if self.several else only)
            if self.at_first:
                note = "Scores every action. What the directions of a move share comes first."
                scoring = Do(
                    Function("score actions", [self.s], [*self.at_first, scoring], note=note)()
                )
            body.insert(0, scoring)
        body += situation.remembering()
        if self._keeps_time and situation.has_clock:
            body[:0] = self._ticking()
        elif self._keeps_time:
            body.append(add_to(own(_STEP), Number(1.0)))
        body += [*self.afterwards, *self.at_last]
        result = self.result
        for button, options in self._buttons.items():
            down = option(options, next(a for a in options.words if not is_released(a)))
            is_down = call("==", self.decided(button), down)
            if self.several:
                body.append(Set(member(result, self._fields[button]), is_down))
            else:
                result = is_down
        body = [*returning(body, result)]
        parameters = [situation.state, *[self._allowed] * bool(self._masked)]
        if self._draws:
            # Chance from elsewhere may be added to a brain whose game already passes a mask.
            parameters.insert(1 if self._controls_draw else len(parameters), RANDOM)
        buttons = [
            each.words
            for n, each in self.options.items()
            if is_switch([*each.words]) and n not in self._buttons
        ]
        assert isinstance(situation.state.type, Record)
        given = [f.type for f in situation.state.type.fields]
        given += [f.type for each in given if isinstance(each, Items) for f in each.item.fields]
        texts = [each for each in given if isinstance(each, Options)]
        program = Program(
            name=name,
            note=self.note,
            outputs=self.options,
            options=[*self.options.values(), *texts, *self.more_options],
            state=situation.state.type,
            memory=situation.memory if situation.remembers else None,
            params=situation.knobs.record if situation.sources.params else None,
            actions=self.actions if isinstance(self.actions, Record) else None,
            s=self.s,
            read=situation.read,
            formulas=situation.formulas,
            decide=self.method("decide", parameters, body, type_of(result), "Choose what to do."),
            more_methods=self.methods,
            saving=self.saving,
            reserved=self.reserved,
            pressed=next((a for actions in buttons for a in actions if not is_released(a)), None),
        )
        return with_snapshots(program)

    def method(
        self,
        name: str,
        parameters: list[Variable],
        body: list[Statement],
        returns: Type | None = None,
        note: str = "",
    ) -> Function:
        """One for the game. If it takes the state, it first reads that."""
        if self.situation.state in parameters:
            read = self.situation.of(self.situation.state)
            body = [Let(self.s, read) if self.s in leaves_in(body) else Do(read), *body]
        return Function(name, parameters, body, returns, Reach.GAME, note)
