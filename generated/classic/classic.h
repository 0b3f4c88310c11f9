// Classic: NPC logic exported by npcsmith. It needs only C++17, and a decision allocates nothing.
// To change it, edit the brain file and export again.
//
//     classic::Brain npc;
//     const auto action = npc.decide(state);

#pragma once

#include <array>
#include <cmath>
#include <cstring>

// Fast math, Unreal's default on MSVC, would lose NaN and round differently. It is off in this file.
#if defined(_MSC_VER) || (defined(__clang__) && defined(__FAST_MATH__))
#pragma float_control(precise, on, push)
#elif defined(__GNUC__) && !defined(__clang__)
#pragma GCC push_options
#ifdef __FAST_MATH__
#pragma GCC optimize("no-fast-math")
#endif
#endif

namespace classic {

enum class Action {
    MoveForward,
    Punch,
    MoveBackward,
    Block,
};

enum class OppStance {
    Other, // any value that is not listed
    Air,
    Crouch,
    Stand,
};

template <typename Option>
inline constexpr int kCount = 0;
template <>
inline constexpr int kCount<Action> = 4;

/// An item for each action.
template <typename Option, typename Item>
struct Each {
    Item items[kCount<Option>]{};

    Item& operator[](Option option) { return items[static_cast<int>(option)]; }
    const Item& operator[](Option option) const { return items[static_cast<int>(option)]; }
};

/// What the game passes in.
struct State {
    double my_x{}; // 20 to 940
    double opp_x{}; // 20 to 940
    OppStance opp_stance{};
};

using Snapshot = std::array<double, 2>;

/// One NPC.
class Brain {
public:
    Brain() { reset(); }

    /// Start a new episode.
    void reset() {
        scores_ = {};
    }

    /// Choose what to do.
    Action decide(const State& state) {
        const State s = read(state);
        scores_[Action::MoveForward] = move_forward(s);
        scores_[Action::Punch] = punch(s);
        scores_[Action::MoveBackward] = move_backward(s);
        scores_[Action::Block] = block(s);
        return best(scores_);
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
        return true;
    }

    /// An action's score in the last decision.
    double score_of(Action action) const { return scores_[action]; }

    static double distance(const State& s) {
        return std::abs(s.my_x - s.opp_x);
    }

    static double move_forward(const State& s) {
        return 0.0075 * distance(s) - 0.45;
    }

    static double punch(const State& s) {
        return 0.5 * exp((distance(s) - 60.0) / 650.0) + log_rise(distance(s), 60.0, 650.0);
    }

    static double move_backward(const State& s) {
        return 0.003 * distance(s)
            - exp((distance(s) - 60.0) / 650.0)
            + 2.0 * logistic(distance(s), 385.0, 650.0)
            - 0.18;
    }

    static double block(const State& s) {
        return 0.25 * (
            -0.0015 * (distance(s) - 60.0)
            - is(s.opp_stance == OppStance::Stand || s.opp_stance == OppStance::Air)
            + is(s.opp_stance == OppStance::Crouch)
            + 0.5
        );
    }

private:
    static State read(const State& state) {
        State s = state;
        s.my_x = finite(state.my_x, 20.0, 940.0);
        s.opp_x = finite(state.opp_x, 20.0, 940.0);
        return s;
    }

    // The exponential, level past x = 60.
    static double exp(double x) {
        return std::exp(lesser(x, 60.0));
    }

    // The natural logarithm, level below 1e-9.
    static double log(double x) {
        return std::log(greater(x, 1e-9));
    }

    // Dividing by zero gives zero.
    static double divide(double a, double b) {
        return std::abs(b) < 1e-30 ? 0.0 : a / b;
    }

    // 0 up to start, then ever slower growth: log(1 + (x - start)/scale).
    static double log_rise(double x, double start, double scale) {
        return log(1.0 + divide(greater(x - start, 0.0), scale));
    }

    // An S from 0 to 1 that passes 0.5 at middle.
    static double logistic(double x, double middle, double width) {
        return divide(1.0, 1.0 + exp(divide(middle - x, width)));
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

    static constexpr double kSnapshotVersion = 1.0; // of the layout that `snapshot` writes
    static constexpr double kSnapshotId = 4022765355.0; // a hash of the name, actions and memory

    Each<Action, double> scores_{};
};

} // namespace classic

#if defined(_MSC_VER) || (defined(__clang__) && defined(__FAST_MATH__))
#pragma float_control(pop)
#elif defined(__GNUC__) && !defined(__clang__)
#pragma GCC pop_options
#endif

// If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum cc3f345b.
