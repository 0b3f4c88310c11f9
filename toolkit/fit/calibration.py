"""The numbers that were tuned on the benchmarks, and that decide which brain is learned.

Numbers that only bound the time or the memory stand beside the code that they bound.
"""


# --- The player

# The most of a player's decisions that are put down to slips. More would excuse a missing rule.
MOST_SLIPS = 0.3
# The same for an amount. The least keeps one wild row from bending the fit.
FEWEST_LAPSES, MOST_LAPSES = 0.005, 0.2
# Odd rows are no lapses if heeding them leaves less than this share of the squared error. Simulated
# lapses left 1.0 or more, and a person's steering 0.91 to 0.975.
HEEDED_ERROR = 0.98
# No hand is steadier than this, in units in which the player's own spread is 2.
FINEST_WOBBLE = 0.03
# One frame of an amount is nearly a copy of the last, so it counts as this much of a decision.
FRESHNESS = 0.25
# A player looks at least this often for each change of action. A hand that could hold for longer
# would explain a whole swing, and leave only the changes to learn from.
LOOKS_PER_CHANGE = 4
# A hand that holds on more of the rows than this is a person's, and no script's.
NOTABLE_HOLDS = 0.2
# The weight of the rows on which such a person stays put, having let go.
SETTLED_WEIGHT = 0.1
# A key moves something that goes one way on this share of the rows more while the key is down.
DRIVEN_DRIFT = 0.5
# A brain that unaided takes an action on this share of its rows needs no weight on its presses.
# People who tap had up to 0.4.
UNAIDED_SHARE = 0.7
# Fewer presses than this show no habit.
FEWEST_PRESSES = 10
# Just under 1, so that a press that nothing explains loses to the rest around it.
PARITY = 0.9
# A smaller weight on presses changes no brain.
NOTABLE_EMPHASIS = 1.2
# A gap is this many times shorter than the keys on both sides, and its rows have this weight. That
# is enough for a script's narrow dead zone, which no other row contradicts.
GAP_RATIO, GAP_WEIGHT = 3, 0.1
# Idling takes this many rows in all, and in each game on average. Less is a game's opening press.
FEWEST_IDLE_ROWS, BRIEFEST_IDLE = 10, 3
# In a game that waits, this share of the inputs stands still, and the press that starts it counts
# for up to this many rows.
STILL_SHARE, FIRST_PRESS_WEIGHT = 0.8, 10
# A wait that is timed varies by less than this share of its length, and a tap by less than that.
UNEVEN_WAIT, UNEVEN_PRESS = 0.2, 0.4
# In nats: the median lead at a player's presses that shows them to have a moment.
CLEAR_LEAD = 2.0
# Presses are meant if an input foretells them by this many nats beyond chance.
CUE_NATS = 5
# A player who is exact otherwise has a cue for every press, which gains this much for each.
CUE_NATS_EACH = 0.3
# How many times more often than the player a brain may press, on a faint cue or with no cooldown.
MOST_EAGERNESS = 3
# A brain that is merely unsure where to change is on time at half of the player's changes. One that
# is on time at less than this share does not make them.
ON_TIME_SHARE = 0.1
# The same for releases, once they are taken to be foreseen.
RELEASED_SHARE = 0.2
# A pick or an action that lasts this many rows or fewer may be a slip.
LONGEST_LAPSE = 4
# A player keeps to a target if this many picks, and this share of the rows, outlast a slip.
FEWEST_SWITCHES, LOYAL_SHARE = 20, 0.7
# A player who gets this share of the picks right follows a strict rule, and has no odds to keep.
STRICT_SHARE = 0.9

# --- Loose players

# Sums of independent errors have a variance ratio of 1. Those of people had 2 to 12.
STREAKY = 1.5
# The mean chance of the best action, past which errors are lapses from a sharp rule.
SHARP_CHANCE = 0.95
# An exact rule is kept if it costs at most this share of a loose one. People's cost 0.9 or more.
EXACT_COST = 0.85
# In gains by chance: the price of any term but a plain line, and the further price of a place on an
# axis. Both have the freedom to pick out a streak of rows.
LOOSE_TERM_PRICE, LOOSE_PLACE_PRICE = 3, 6
# A number that changes on less than this share of rows, and only one way, is no plain line.
TALLY_SHARE = 0.1
# Weights are taken to be about 1 for each standard deviation of an input. Fits that go further
# follow the luck of a few games, and play worse.
LOOSE_RIDGE = 1.5

# --- The lag

# What a lag must gain: nats, and a share of the loss.
# People's lags gained 3 to 9% of the loss, and holding keys under 1%.
LAG_NATS, LAG_LOSS_SHARE = 5.0, 0.01
# A small column needs a large weight, which costs more. So of two lags, the straighter fit wins.
LAG_LINE_SCALE, LAG_BEND_SCALE = 5.0, 0.3
# A lag stands out if it explains this many times as much of the changes as any other, and this
# share of them more. Scripts had 1.25 and 0.11 at least, and false peaks 1.1 and 0.05.
LAG_PEAK, LAG_PEAK_SHARE = 1.15, 0.07
# One that explains less than this share more than no lag does is chance.
LAG_FLAT_SHARE = 0.01
# A script has no lag if thresholds miss it on at most this many rows for each change of action, and
# if so many terms already explain half of its choices.
KEEPS_UP, FIRST_TERMS = 0.2, 6

# --- Terms and sizes

# A mild pull towards zero keeps weights finite when a rule is never broken.
RIDGE = 0.1
# It fades past this, or it would blur a sharp rule, and staircases would be fitted to mend that.
LARGE_WEIGHT = 3.0
# While a smooth rule is outlined, each term must save this share of the cost. Smaller ones only
# patch what is not yet understood.
PARSIMONY = 0.03
# A product of lines soon runs wild outside the log, so it must save this share of the cost.
PRODUCT_GAIN = 0.1
# Unless the designer gives a size, each unit of it must save this share of the cost. Most of a
# loose player's cost can never be saved.
BREVITY, LOOSE_BREVITY = 0.004, 0.0005
# A smaller brain will do if it trails by fewer standard errors than this or, for a loose player, if
# it decides otherwise on less than this share of the rows.
AS_GOOD_ERRORS, ALIKE_SHARE = 1.0, 0.003
# Each unit of an amount's size must cut its error by this share of its travel.
TRAVEL_SHARE = 0.001
# A player has let go of a control who uses it this much as often as otherwise, at most.
GATE_RARITY = 0.1
# It must then have been spared on this many rows.
GATE_ROWS = 12
# What a list of values must gain: for each bit that it takes to write, where chance gives about a
# third of a nat, and in all.
LIST_NATS_PER_BIT, LIST_NATS = 0.7, 10.0

# --- Timers, modes and margins

# Running free, a hand holds on at most this share of rows. More would make it cheap to stay long in
# a wrong mode, and less would reward an echo of the player's last action.
ROLLOUT_HOLDS = 0.5
# What memory must save: this share of what is in doubt, and the price of this many terms. People
# who have none gained up to 0.02, and simulated ones 0.09 or the price of 9.
MEMORY_GAIN, MEMORY_PRICE = 0.11, 12
# Memory that saves this share needs no other proof.
NO_DOUBT = 0.45
# Nor does memory that fits as well, with less than this share of the size, or of the lag even
# with so many rows added.
MUCH_SHORTER, SHORT_LAG = 0.6, 3
# A first machine is worth improving if it costs at most this many times as much as no memory.
PROMISING = 1.5
# Acts share a mode if scores tell them apart but for this share of the rarer one's rows.
GROUP_MISTAKES = 0.15
# What a pick's margin must mend, as a share of the rows and of the mistakes.
MARGIN_GAIN, MARGIN_MENDED = 0.005, 0.2

# --- Regimes of an amount

# A regime needs this many rows to fit a formula, and this many visits to be no one-off.
REGIME_ROWS, REGIME_VISITS = 80, 4
# A fork costs as much as this many more units of size.
FORK_SIZE = 6
# Where two rules meet, the player must be this much nearer to one of them than to their middle, in
# units in which the player's own spread is 2. Less is a bend in one rule.
LEAST_JUMP = 0.3
# That is measured on this many rows after the player has gone from one to the other.
MEETING_ROWS = 3
# A player whose lag went unseen may keep to the old rule for this many rows.
LATE_ROWS = 8
# Without this much variance, any rows on which a control rests would seem a perfect regime.
LEAST_VARIANCE = 0.08
# A sketch that leaves this share of the loss may lack the very turns that its sides steer by, so
# any fork is worth a try.
UNEXPLAINED_SHARE = 0.9

# --- Turns and aims

# How much tighter than its two ends a turn must bunch, in nats for each row and in all.
TURN_NATS_EACH, TURN_NATS = 0.02, 30.0
# Of an amount's error, the share that another way to steer may leave.
STEERING_ERROR = 0.6
# A stick or a pedal lies at an end of its travel on more than this share of rows. No angle does.
AT_AN_END = 0.05
# In nats for each row: what pointing must gain in a column that goes round, and in any other.
ANGLE_NATS, ANY_AMOUNT_NATS = 0.15, 0.8
# Each thing is half as likely to be aimed at as the next nearer one, but no less than this.
LEAST_AIM_ODDS = 1 / 8
# What a bearing leaves is searched if a rough fit cuts its error to this share.
REST_ERROR = 0.75
# The share of the aim's targets that a logged pick must name, to be what is aimed at.
SAME_PICK = 0.7
# An echo differs from the aim by less than this share of the aim's own spread.
ECHO_SPREAD = 0.3
# The player's own shots appear within this share of the usual distance, on this share of arrivals.
MUZZLE, FIRED_SHARE = 0.2, 0.3

# --- Moves

# Keys explain at least this share of an offset's steps, though the other thing moves too.
DRIVEN_SHARE = 0.1
# An action points somewhere if its steps, each of length 1, have a mean this long.
POINTING = 0.25
# As shares of the usual progress: more is going on, and less is being held up.
GOING_ON, HELD_UP = 0.7, 0.25
# The steps into a wall that show it for one, or that chance alone would have taken.
WALL_STEPS = 5
# A wall is touched from about here down, as shares of the usual room.
TOUCHING = (0.04, 0.08)
# Where a ramp on a distance may end, as shares of the logged distances.
REACHES = (0.1, 0.3, 0.6)
# Rows on which a key stays down say little, so only this many are kept for each change.
REPEATS_KEPT = 2
# Standing is meant if the player does it on this share of the rows on which the NPC would.
STANDING_SHARE = 0.7
# A direction that leads standing still by less might trail it in a state that no row has.
STILL_MARGIN = 0.2
# A person breaks from their way sooner or later by chance. An NPC never does, so it keeps only this
# share of their liking for it.
STEADINESS = 0.5

# --- Transition tables

# In nats: what a column or a cut must gain. Chance gives that about once in fifty tries.
SENSE_NATS = 4.0
# An input often matters in a few states only, so each context is split at these prior odds.
SPLIT_PRIOR = 0.1
# Cuts that are this close to the best are as good, so the roundest is taken.
AS_GOOD_NATS = 1.5
# More bands are hard to read. Past the first number, a cut must remove a tenth of the errors.
FEW_CUTS, MOST_CUTS = 4, 8
# A table that makes less than this share of the player's changes only copies itself.
STUCK_SHARE = 0.1
# A table keeps its state if that gains this share of the rows running free, or of the changes.
STATE_GAIN, CHANGES_GIVEN_UP = 0.002, 0.1
# Neighbouring frames share their slips, so without a state a row must mend this share of them all.
STATELESS_ROW_GAIN, STATELESS_ROWS = 0.002, 40

# --- Networks

# As chi-squared statistics: what reading an input, an output's weight and a neuron's must gain.
INPUT_PRICE, OUTPUT_PRICE, WIRE_PRICE = 2.0, 7.0, 8.0
# Draws a neuron's idle weights to zero, where they can be cut.
L1_PENALTY = 2e-4
# Without some noise to measure against, a log that has none would justify every weight.
LEAST_NOISE = 2e-3
# Past this many rows, a weight that is real can still be too small to be worth reading.
AMPLE_ROWS = 12_000
# An action with fewer tries is a guess everywhere. It is one in a situation if chance would have
# tried it there the second number of times, and the log did a twentieth of that, up to the third.
FEWEST_TRIES, EXPECTED_TRIES, MOST_TRIES = 8, 15, 30
