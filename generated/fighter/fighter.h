// Fighter: NPC logic exported by npcsmith. It needs only C++17, and a decision allocates nothing.
// To change it, edit the brain file and export again.
//
//     fighter::Brain npc;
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

namespace fighter {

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
    double my_hp{}; // 169 to 400
    double my_x{}; // 20 to 940
    double opp_x{}; // 20 to 940
    bool opp_attacking{};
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

    static double move_forward(const State&) {
        return 0.0;
    }

    static double punch(const State& s) {
        return 3.5 * is(distance(s) < 151.0) - 2.0;
    }

    static double move_backward(const State& s) {
        return 4.5 * is(s.opp_stance == OppStance::Air) - 2.2;
    }

    static double block(const State& s) {
        return is(s.opp_attacking) * (5.0 * is(s.my_hp < 300.0) + 1.0) - 2.5;
    }

private:
    static State read(const State& state) {
        State s = state;
        s.my_hp = finite(state.my_hp, 169.0, 400.0);
        s.my_x = finite(state.my_x, 20.0, 940.0);
        s.opp_x = finite(state.opp_x, 20.0, 940.0);
        return s;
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

    static constexpr double kSnapshotVersion = 1.0; // of the layout that `snapshot` writes
    static constexpr double kSnapshotId = 2469654465.0; // a hash of the name, actions and memory

    Each<Action, double> scores_{};
};

} // namespace fighter

#if defined(_MSC_VER) || (defined(__clang__) && defined(__FAST_MATH__))
#pragma float_control(pop)
#elif defined(__GNUC__) && !defined(__clang__)
#pragma GCC pop_options
#endif

// If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum 64420da8.
