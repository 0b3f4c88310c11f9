// Rabbit: NPC logic exported by npcsmith. It needs only C++17, and a decision allocates nothing.
// To change it, edit the brain file and export again.
//
//     rabbit::Brain npc;
//     const auto action = npc.decide(state);

#pragma once

#include <array>
#include <cmath>
#include <cstring>
#include <locale>
#include <sstream>
#include <string>
#include <vector>

// Fast math, Unreal's default on MSVC, would lose NaN and round differently. It is off in this file.
#if defined(_MSC_VER) || (defined(__clang__) && defined(__FAST_MATH__))
#pragma float_control(precise, on, push)
#elif defined(__GNUC__) && !defined(__clang__)
#pragma GCC push_options
#ifdef __FAST_MATH__
#pragma GCC optimize("no-fast-math")
#endif
#endif

namespace rabbit {

enum class Action {
    Left,
    Up,
    Down,
    Eat,
    Right,
};

template <typename Option>
inline constexpr int kCount = 0;
template <>
inline constexpr int kCount<Action> = 5;

/// An item for each action.
template <typename Option, typename Item>
struct Each {
    Item items[kCount<Option>]{};

    Item& operator[](Option option) { return items[static_cast<int>(option)]; }
    const Item& operator[](Option option) const { return items[static_cast<int>(option)]; }
};

/// What the game passes in.
struct State {
    bool grass{};
    bool mushroom{};
    bool tree{};
    double grass_up{}; // 0 to 0.92
    double grass_down{}; // 0 to 0.92
    double grass_left{}; // 0 to 0.92
    double grass_right{}; // 0 to 0.92
    double tree_up{}; // 0 to 0.92
    double tree_left{}; // 0 to 0.92
    double tree_right{}; // 0 to 0.92
    double fox_up{}; // 0 to 0.92
    double fox_down{}; // 0 to 0.92
    double fox_left{}; // 0 to 0.92
    double fox_right{}; // 0 to 0.92
};

/// The game's inputs, as the logic reads them.
struct Situation {
    bool grass{};
    bool mushroom{};
    bool tree{};
    double grass_up{}; // 0 to 0.92
    double grass_down{}; // 0 to 0.92
    double grass_left{}; // 0 to 0.92
    double grass_right{}; // 0 to 0.92
    double tree_up{}; // 0 to 0.92
    double tree_left{}; // 0 to 0.92
    double tree_right{}; // 0 to 0.92
    double fox_up{}; // 0 to 0.92
    double fox_down{}; // 0 to 0.92
    double fox_left{}; // 0 to 0.92
    double fox_right{}; // 0 to 0.92
    double neuron_1{};
    double outlook_2{};
};

using Snapshot = std::array<double, 2>;

/// One NPC.
class Brain {
public:
    Brain() { reset(); }

    /// Start a new episode. Lessons are kept.
    void reset() {
        scores_ = {};
        expected_ = {};
        step_count_ = 0;
        has_felt_ = false;
    }

    /// Choose what to do.
    Action decide(const State& state) {
        const Situation s = read(state);
        scores_[Action::Left] = left(s);
        scores_[Action::Up] = up(s);
        scores_[Action::Down] = down(s);
        scores_[Action::Eat] = eat(s);
        scores_[Action::Right] = right(s);
        sense(s);
        add_bonuses();
        const Action action = best(scores_);
        expect(s, action);
        return action;
    }

    /// Learn from the reward that followed the last decision. Pass 0 for none.
    void learn(const double& feedback) {
        if (feedback >= -1e30 && feedback <= 1e30) {
            felt_ = lesser(greater(feedback / kFullReward, -1.0), 1.0);
            has_felt_ = true;
            study(*this);
        }
    }

    /// Learn what another NPC has just learned, if it carries this far.
    void learn_from(const Brain& other, const double& distance = 0.0) {
        if (&other != this && other.has_felt_ && distance <= kEmpathy * std::abs(other.felt_)) {
            study(other);
        }
    }

    /// Only a header, as this NPC has no memory, for a saved game or a rollback.
    Snapshot snapshot() const {
        Snapshot saved = {};
        saved[0] = kSnapshotVersion;
        saved[1] = kSnapshotId;
        return saved;
    }

    /// Go on from a snapshot. One that is refused changes nothing.
    bool resume(const Snapshot& saved) {
        if (saved.size() != 2 || saved[0] != kSnapshotVersion || saved[1] != kSnapshotId) {
            return false;
        }
        for (int i = 0; i < kAges; i++) {
            expected_[i] = 0.0;
        }
        step_count_ = 0;
        has_felt_ = false;
        return true;
    }

    /// An action's score in the last decision.
    double score_of(Action action) const { return scores_[action]; }

    static double neuron_1(const Situation& s) {
        return tanh(
            5.6 * s.fox_left
            + 4.62 * s.fox_down
            + 3.24 * s.fox_up
            - 1.14 * s.grass_left
            - 0.9 * s.grass_down
            - 0.85 * s.tree_left
            + 0.77 * s.tree_up
            - 0.36 * is(s.tree)
            - 4.22
        );
    }

    static double left_now(const Situation& s) {
        return -0.367 * s.neuron_1 + 0.114 * s.fox_down + 0.052 * s.fox_left - 0.371;
    }

    static double left_in_2(const Situation& s) {
        return 0.034 * s.fox_right;
    }

    static double up_now(const Situation& s) {
        return -0.397 * s.fox_up - 0.025 * is(s.tree) - 0.021 * s.fox_left + 0.001;
    }

    static double down_now(const Situation& s) {
        return -0.315 * s.fox_down - 0.021 * s.neuron_1 - 0.022;
    }

    static double eat_now(const Situation& s) {
        return -0.223 * s.neuron_1
            + 0.193 * is(s.mushroom)
            + 0.173 * is(s.grass)
            + 0.16 * s.fox_left
            - 0.14 * s.fox_right
            - 0.254;
    }

    static double eat_in_1(const Situation& s) {
        return -0.413 * is(s.mushroom) - 0.044 * s.fox_right;
    }

    static double right_now(const Situation& s) {
        return -0.395 * s.fox_right;
    }

    static double right_in_1(const Situation& s) {
        return -0.048 * s.fox_down - 0.035 * s.fox_up + 0.025 * s.tree_right;
    }

    static double outlook_1(const Situation& s) {
        return tanh(-4.6 * s.grass_right + 3.83 * s.fox_right - 2.46 * s.grass_down + 1.65);
    }

    static double outlook_2(const Situation& s) {
        return tanh(
            4.37 * s.grass_up
            + 2.99 * s.fox_down
            - 2.79 * s.fox_up
            + 2.56 * s.grass_left
            + 1.99 * s.fox_right
            - 1.56 * s.fox_left
            + 1.13 * s.grass_down
            - 1.5
        );
    }

    static double left_prospect(const Situation& s) {
        return 0.1078 * s.grass_left
            + 0.0115 * s.grass_down
            - 0.0099 * s.fox_left
            - 0.0097 * s.fox_right
            + 0.0086 * s.outlook_2
            - 0.0076 * outlook_1(s)
            - 0.0068;
    }

    static double up_prospect(const Situation& s) {
        return 0.0698 * s.grass_up
            + 0.0181 * s.outlook_2
            - 0.0169 * s.fox_down
            - 0.0091 * outlook_1(s)
            + 0.0044;
    }

    static double down_prospect(const Situation& s) {
        return 0.0924 * s.grass_down
            - 0.0317 * s.grass_right
            - 0.016 * s.fox_down
            - 0.016 * outlook_1(s)
            + 0.006 * s.outlook_2
            + 0.0051;
    }

    static double eat_prospect(const Situation& s) {
        return -0.0355 * s.grass_right
            + 0.0353 * s.grass_left
            - 0.0282 * outlook_1(s)
            + 0.0234 * s.grass_up
            + 0.0214 * s.fox_right
            + 0.0124 * s.tree_right
            + 0.0088 * s.outlook_2
            + 0.0075;
    }

    static double right_prospect(const Situation& s) {
        return -0.0407 * outlook_1(s)
            - 0.0372 * s.grass_down
            + 0.0172 * s.fox_right
            + 0.006 * is(s.grass)
            + 0.0054 * s.outlook_2
            + 0.0287;
    }

    static double left(const Situation& s) {
        return left_now(s) + left_in_2(s) + left_prospect(s);
    }

    static double up(const Situation& s) {
        return up_now(s) + up_prospect(s);
    }

    static double down(const Situation& s) {
        return down_now(s) + down_prospect(s);
    }

    static double eat(const Situation& s) {
        return eat_now(s) + eat_in_1(s) + eat_prospect(s);
    }

    static double right(const Situation& s) {
        return right_now(s) + right_in_1(s) + right_prospect(s);
    }

    /// All that was learned, as one line of text.
    std::string save() const {
        std::ostringstream text;
        text.imbue(std::locale::classic());
        text.precision(17);
        text << "npcsmith-network 1 20ef344d340d";
        for (const auto* lessons : {&weights_, &familiar_}) {
            for (const auto& age : *lessons) {
                for (const auto& row : age.items) {
                    for (const double number : row) text << ' ' << number;
                }
            }
        }
        return text.str() + " end";
    }

    /// Takes up what `save` returned. If it cannot, it changes nothing, and says why if asked.
    [[nodiscard]] bool restore(const std::string& saved, const char** why = nullptr) {
        std::istringstream text(saved);
        text.imbue(std::locale::classic());
        std::string title, version, fingerprint, word;
        if (!(text >> title >> version >> fingerprint) || title != "npcsmith-network") {
            return refuse(why, "This is not a save from a network NPC.");
        }
        if (version != "1") return refuse(why, "This save is newer. Export with a newer npcsmith.");
        if (fingerprint != "20ef344d340d") {
            return refuse(why, "This save is for another brain, or other senses.");
        }
        const char* const damaged = "This save is cut short or damaged.";
        std::vector found{weights_, familiar_};
        double lowest = -1e30;
        for (auto& lessons : found) {
            for (auto& age : lessons) {
                for (auto& row : age.items) {
                    for (double& number : row) {
                        const bool is_number = text >> number && text.peek() <= ' ';
                        if (!is_number || number < lowest || number > 1e30) return refuse(why, damaged);
                    }
                }
            }
            lowest = 0.0;
        }
        if (!(text >> word) || word != "end" || text >> word) return refuse(why, damaged);
        weights_ = found[0];
        familiar_ = found[1];
        return true;
    }

private:

    static bool refuse(const char** why, const char* reason) {
        if (why) *why = reason;
        return false;
    }

    // Each step grows older, and the newest holds what the NPC learns from.
    void sense(const Situation& s) {
        for (int age = kAges - 1; age >= 1; age--) {
            taken_[age] = taken_[age - 1];
            for (int i = 0; i < kSenseCount; i++) {
                senses_[age][i] = senses_[age - 1][i];
            }
        }
        senses_[0][0] = is(s.grass);
        senses_[0][1] = is(s.mushroom);
        senses_[0][2] = is(s.tree);
        senses_[0][3] = s.grass_up;
        senses_[0][4] = s.grass_down;
        senses_[0][5] = s.grass_left;
        senses_[0][6] = s.grass_right;
        senses_[0][7] = s.tree_up;
        senses_[0][8] = s.tree_left;
        senses_[0][9] = s.tree_right;
        senses_[0][10] = s.fox_up;
        senses_[0][11] = s.fox_down;
        senses_[0][12] = s.fox_left;
        senses_[0][13] = s.fox_right;
        senses_[0][14] = s.neuron_1;
        senses_[0][15] = outlook_1(s);
        senses_[0][16] = s.outlook_2;
        senses_[0][17] = 1.0;
    }

    void add_bonuses() {
        for (int i = 0; i < kCount<Action>; i++) {
            const auto action = static_cast<Action>(i);
            scores_[action] += taught(action);
        }
    }

    // Notes an action's part in the feedback now and at each later step.
    void expect(const Situation& s, Action action) {
        expected_[0] = expected_[1];
        expected_[1] = expected_[2];
        expected_[2] = 0.0;
        if (action == Action::Left) {
            expected_[0] += left_now(s);
            expected_[2] += left_in_2(s);
        } else if (action == Action::Up) {
            expected_[0] += up_now(s);
        } else if (action == Action::Down) {
            expected_[0] += down_now(s);
        } else if (action == Action::Eat) {
            expected_[0] += eat_now(s);
            expected_[1] += eat_in_1(s);
        } else if (action == Action::Right) {
            expected_[0] += right_now(s);
            expected_[1] += right_in_1(s);
        }
        taken_[0] = action;
        step_count_ = lesser(step_count_ + 1, kAges);
        has_felt_ = false;
    }

    // The surprise is put down mostly to what is recent and unfamiliar.
    void study(const Brain& source) {
        double surprise = source.felt_ - source.expected_[0];
        double blame = 1.0;
        double credit = 1.0;
        for (int age = 0; age < source.step_count_; age++) {
            const Action action = source.taken_[age];
            for (int i = 0; i < kSenseCount; i++) {
                const double sense = source.senses_[age][i];
                const double share = credit * (
                    kLearningRate + 1.0 / (1.0 + familiar_[age][action][i])
                ) * sense;
                surprise -= weights_[age][action][i] * sense;
                blame += share * sense;
            }
            credit = credit * kFading;
        }
        credit = 1.0;
        for (int age = 0; age < source.step_count_; age++) {
            const Action action = source.taken_[age];
            for (int i = 0; i < kSenseCount; i++) {
                const double sense = source.senses_[age][i];
                const double share = credit * (
                    kLearningRate + 1.0 / (1.0 + familiar_[age][action][i])
                ) * sense;
                weights_[age][action][i] += surprise / blame * share;
                familiar_[age][action][i] += sense * sense;
            }
            credit = credit * kFading;
        }
    }

    double taught(Action action) {
        double total = 0.0;
        for (int age = 0; age < kAges; age++) {
            for (int i = 0; i < kSenseCount; i++) {
                total += weights_[age][action][i] * senses_[0][i];
            }
        }
        return total;
    }

    static Situation read(const State& state) {
        Situation s;
        s.grass = state.grass;
        s.mushroom = state.mushroom;
        s.tree = state.tree;
        s.grass_up = finite(state.grass_up, 0.0, 0.92);
        s.grass_down = finite(state.grass_down, 0.0, 0.92);
        s.grass_left = finite(state.grass_left, 0.0, 0.92);
        s.grass_right = finite(state.grass_right, 0.0, 0.92);
        s.tree_up = finite(state.tree_up, 0.0, 0.92);
        s.tree_left = finite(state.tree_left, 0.0, 0.92);
        s.tree_right = finite(state.tree_right, 0.0, 0.92);
        s.fox_up = finite(state.fox_up, 0.0, 0.92);
        s.fox_down = finite(state.fox_down, 0.0, 0.92);
        s.fox_left = finite(state.fox_left, 0.0, 0.92);
        s.fox_right = finite(state.fox_right, 0.0, 0.92);
        s.neuron_1 = neuron_1(s);
        s.outlook_2 = outlook_2(s);
        return s;
    }

    // Dividing by zero gives zero.
    static double divide(double a, double b) {
        return std::abs(b) < 1e-30 ? 0.0 : a / b;
    }

    // The exponential, level past x = 60.
    static double exp(double x) {
        return std::exp(lesser(x, 60.0));
    }

    // An S from -1 to 1.
    static double tanh(double x) {
        return divide(2.0, 1.0 + exp(-2.0 * x)) - 1.0;
    }

    // The highest score wins; a tie goes to the first.
    template <typename Option>
    static Option best(const Each<Option, double>& scores) {
        Option winner = Option{};
        double top = -HUGE_VAL;
        for (int i = 0; i < kCount<Option>; i++) {
            const auto action = static_cast<Option>(i);
            if (scores[action] > top) {
                winner = action;
                top = scores[action];
            }
        }
        return winner;
    }

    // NaN reads as `missing`, and an infinity as the end of the range.
    static double finite(const double& value, double low, double high, double missing = 0.0) {
        unsigned long long bits; // these tell NaN even where fast math cannot be turned off
        std::memcpy(&bits, &value, sizeof bits);
        if ((bits << 1) > (0x7FFull << 53)) return missing; // unsigned, it lies past infinity
        return value > 1e30 ? high : value < -1e30 ? low : value;
    }

    static double is(bool condition) { return condition ? 1.0 : 0.0; }

    // Not std::min, whose name the Windows headers take for a macro.
    template <typename Item>
    static Item lesser(Item a, Item b) { return b < a ? b : a; }

    // Not std::max, whose name the Windows headers take for a macro.
    template <typename Item>
    static Item greater(Item a, Item b) { return b > a ? b : a; }

    static constexpr int kAges = 3; // steps that share the credit for one feedback
    static constexpr int kSenseCount = 18; // with a constant last
    static constexpr double kLearningRate = 0.02; // for what is long familiar
    static constexpr double kFading = 0.8; // each older step gets this much of the credit
    static constexpr double kFullReward = 3.6; // this much or more is feedback of 1
    static constexpr double kEmpathy = 5.0; // how far away feedback of 1 is felt
    static constexpr double kSnapshotVersion = 1.0; // of the layout that `snapshot` writes
    static constexpr double kSnapshotId = 227567157.0; // a hash of the name, actions and memory

    Each<Action, double> scores_{};
    std::array<Action, kAges> taken_{};
    std::array<std::array<double, kSenseCount>, kAges> senses_{};
    // what the game has taught beyond the formulas
    std::array<Each<Action, std::array<double, kSenseCount>>, kAges> weights_{};
    // the feedback that is due now and at each later step, untaught
    std::array<double, kAges> expected_{};
    int step_count_{};
    bool has_felt_{};
    // how much of each sense has been studied
    std::array<Each<Action, std::array<double, kSenseCount>>, kAges> familiar_{};
    double felt_{}; // the feedback on the last decision, once it has come
};

} // namespace rabbit

#if defined(_MSC_VER) || (defined(__clang__) && defined(__FAST_MATH__))
#pragma float_control(pop)
#elif defined(__GNUC__) && !defined(__clang__)
#pragma GCC pop_options
#endif

// If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum d19a974b.
