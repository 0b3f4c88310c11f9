// Pet: NPC logic exported by npcsmith. It needs only C++17, and a decision allocates nothing.
// To change it, edit the brain file and export again.
//
//     pet::Brain npc;
//     const auto actions = npc.decide(state);

#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstring>
#include <map>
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

namespace pet {

enum class Body {
    Eat,
    Run,
    Sit,
    Sleep,
    Stand,
};

enum class Face {
    Calm,
    Happy,
    Pleading,
    Scared,
};

enum class Tail {
    Still,
    Tucked,
    Wag,
};

enum class Command {
    Other, // any value that is not listed
    Bed,
    Come,
    None,
    Sit,
};

enum class Touch {
    Other, // any value that is not listed
    None,
    Smack,
    Stroke,
};

enum class HungerBand {
    Low,
    Mid,
    High,
};

/// What the game passes in.
struct State {
    Command command{};
    Touch touch{};
    bool owner_near{};
    bool food{};
    double hunger{}; // 0 to 100
};

/// One action for each decision.
struct Actions {
    Body body{};
    Face face{};
    Tail tail{};
};

using Snapshot = std::array<double, 5>;

/// One NPC. A pinned row comes first, then what it was taught, then the table.
class Brain {
public:
    Brain() { reset(); }

    /// Start a new episode. Lessons are kept.
    void reset() {
        last_.body = Body::Sleep;
        last_.face = Face::Calm;
        last_.tail = Tail::Wag;
    }

    /// Choose what to do.
    Actions decide(const State& state) {
        const State s = read(state);
        actions_.body = recall_body_action(s);
        actions_.face = recall_face_action(s);
        actions_.tail = recall_tail_action(s);
        last_ = actions_;
        return actions_;
    }

    /// Take this step as the player shows it, in place of a decision.
    void teach(const State& state, const Actions& actions) {
        const State s = read(state);
        if (static_cast<unsigned>(actions.body) >= 5) {
            assert(!"`body` has no action of this number");
            return;
        }
        if (static_cast<unsigned>(actions.face) >= 4) {
            assert(!"`face` has no action of this number");
            return;
        }
        if (static_cast<unsigned>(actions.tail) >= 3) {
            assert(!"`tail` has no action of this number");
            return;
        }
        find_body_key(s);
        count_lesson(lessons_.lesson(body_key_), static_cast<int>(actions.body));
        find_face_key(s);
        count_lesson(lessons_.lesson(face_key_), static_cast<int>(actions.face));
        find_tail_key(s);
        count_lesson(lessons_.lesson(tail_key_), static_cast<int>(actions.tail));
        last_.body = actions.body;
        last_.face = actions.face;
        last_.tail = actions.tail;
    }

    /// All that the NPC remembers, for a saved game or a rollback.
    Snapshot snapshot() const {
        Snapshot saved = {};
        saved[0] = kSnapshotVersion;
        saved[1] = kSnapshotId;
        saved[2] = static_cast<int>(last_.body);
        saved[3] = static_cast<int>(last_.face);
        saved[4] = static_cast<int>(last_.tail);
        return saved;
    }

    /// Go on from a snapshot. One that is refused changes nothing.
    bool resume(const Snapshot& saved) {
        if (saved.size() != 5 || saved[0] != kSnapshotVersion || saved[1] != kSnapshotId) {
            return false;
        }
        for (int i = 0; i < 5; i++) {
            if (!(std::abs(saved[i]) < 1e308)) return false; // NaN or an infinity
        }
        last_.body = static_cast<Body>(static_cast<int>(within(saved[2], 0.0, 5.0)));
        last_.face = static_cast<Face>(static_cast<int>(within(saved[3], 0.0, 4.0)));
        last_.tail = static_cast<Tail>(static_cast<int>(within(saved[4], 0.0, 3.0)));
        return true;
    }

    static HungerBand hunger_band(const State& s) {
        const double value = s.hunger;
        if (value < 29.5) return HungerBand::Low;
        if (value < 69.5) return HungerBand::Mid;
        return HungerBand::High;
    }

    /// What was taught, as text that every export of this brain can restore.
    std::string save() const {
        std::string text = "npcsmith-lessons 1 57912af623ee\n";
        for (const auto& key : lessons_.in_order) {
            for (const int number : key) text += std::to_string(number) + ' ';
            for (const int number : lessons_.rows.at(key)) text += std::to_string(number) + ' ';
            text.back() = '\n';
        }
        return text + "end\n";
    }

    /// Replaces what was taught by a save. If it cannot, it changes nothing, and says why if asked.
    [[nodiscard]] bool restore(const std::string& saved, const char** why = nullptr) {
        const char* const damaged = "These saved lessons are damaged.";
        std::istringstream text(saved);
        std::vector<std::string> words;
        for (std::string word; text >> word;) words.push_back(word);
        std::size_t at = 1;
        bool is_sound = words.size() >= 3 && words[0] == "npcsmith-lessons";
        const auto next = [&](std::size_t limit) {
            is_sound = is_sound && at < words.size() && words[at].size() < 10
                && words[at].find_first_not_of("0123456789") == std::string::npos
                && std::stoul(words[at]) < limit;
            return is_sound ? std::stoi(words[at++]) : 0;
        };
        if (next(kMaxCount + 1) > 1) return refuse(why, "These lessons were saved by a newer version.");
        if (!is_sound) return refuse(why, damaged);
        if (words[at++] != "57912af623ee") {
            return refuse(why, "These lessons were saved by another brain.");
        }
        Lessons lessons;
        while (is_sound && at + 1 < words.size()) {
            std::vector<int> key{next(Lessons::kShapes.size())};
            const auto& shape = Lessons::kShapes[key[0]];
            while (key.size() < shape.size()) key.push_back(next(shape[key.size() - 1]));
            auto& row = lessons.lesson(key);
            for (int& number : row) number = next(&number == &row[0] ? shape.back() : kMaxCount + 1);
        }
        if (!is_sound || words.back() != "end") return refuse(why, damaged);
        lessons_ = lessons;
        return true;
    }

private:
    struct Lessons {
        // It compares an array with a vector, so that finding a lesson allocates nothing.
        struct Order {
            using is_transparent = void;

            template <typename A, typename B>
            bool operator()(const A& a, const B& b) const {
                return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end());
            }
        };

        // For each table, how many values each of its columns has, and then its actions.
        inline static const std::vector<std::vector<int>> kShapes{
            std::vector<int>{6, 5, 4, 2, 2, 3, 5},
            std::vector<int>{5, 5, 4, 2, 2, 3, 4},
            std::vector<int>{4, 5, 4, 2, 2, 3, 3},
        };

        std::map<std::vector<int>, std::vector<int>, Order> rows;
        std::vector<std::vector<int>> in_order;

        template <typename Key>
        int lead(Key& key) const {
            const auto found = rows.find(listed(key));
            return found == rows.end() ? -1 : found->second[0];
        }

        template <typename Key>
        std::vector<int>& lesson(Key& key) {
            listed(key);
            const auto [found, is_new] = rows.try_emplace(
                std::vector<int>(key.begin(), key.end()), 1 + kShapes[key[0]].back());
            if (is_new) in_order.push_back(found->first);
            return found->second;
        }

        // An enum can hold any number, and one that is not listed counts as the first.
        template <typename Key>
        static Key& listed(Key& key) {
            for (std::size_t i = 1; i < key.size(); i++) {
                if (key[i] < 0 || key[i] >= kShapes[key[0]][i - 1]) key[i] = 0;
            }
            return key;
        }
    };

    static bool refuse(const char** why, const char* reason) {
        if (why) *why = reason;
        return false;
    }

    Body recall_body_action(const State& s) {
        find_body_key(s);
        const int lead = lessons_.lead(body_key_);
        if (lead >= 0) return static_cast<Body>(lead);
        return next_body_action(s);
    }

    Face recall_face_action(const State& s) {
        find_face_key(s);
        const int lead = lessons_.lead(face_key_);
        if (lead >= 0) return static_cast<Face>(lead);
        return next_face_action(s);
    }

    Tail recall_tail_action(const State& s) {
        find_tail_key(s);
        const int lead = lessons_.lead(tail_key_);
        if (lead >= 0) return static_cast<Tail>(lead);
        return next_tail_action(s);
    }

    // Which lesson this situation belongs to.
    void find_body_key(const State& s) {
        body_key_[0] = 0;
        body_key_[1] = static_cast<int>(last_.body);
        body_key_[2] = static_cast<int>(s.command);
        body_key_[3] = static_cast<int>(s.touch);
        body_key_[4] = s.owner_near ? 1 : 0;
        body_key_[5] = s.food ? 1 : 0;
        body_key_[6] = static_cast<int>(hunger_band(s));
    }

    // Which lesson this situation belongs to.
    void find_face_key(const State& s) {
        face_key_[0] = 1;
        face_key_[1] = static_cast<int>(last_.face);
        face_key_[2] = static_cast<int>(s.command);
        face_key_[3] = static_cast<int>(s.touch);
        face_key_[4] = s.owner_near ? 1 : 0;
        face_key_[5] = s.food ? 1 : 0;
        face_key_[6] = static_cast<int>(hunger_band(s));
    }

    // Which lesson this situation belongs to.
    void find_tail_key(const State& s) {
        tail_key_[0] = 2;
        tail_key_[1] = static_cast<int>(last_.tail);
        tail_key_[2] = static_cast<int>(s.command);
        tail_key_[3] = static_cast<int>(s.touch);
        tail_key_[4] = s.owner_near ? 1 : 0;
        tail_key_[5] = s.food ? 1 : 0;
        tail_key_[6] = static_cast<int>(hunger_band(s));
    }

    // The first row that matches wins.
    Body next_body_action(const State& s) {
        const HungerBand hunger = hunger_band(s);
        if (s.command == Command::Come && s.food && hunger == HungerBand::High) {
            return Body::Eat; // taught 52, 96% agreed
        }
        if (s.command == Command::Come && s.food && hunger == HungerBand::Mid) {
            return Body::Eat; // taught 70, 93% agreed
        }
        if (last_.body == Body::Sit && s.command == Command::None && hunger == HungerBand::Low) {
            return Body::Sit; // taught 163, 90% agreed
        }
        if (s.command == Command::Come) return Body::Run; // taught 882, 91% agreed
        if (last_.body == Body::Sit && s.command == Command::None && !s.food) {
            return Body::Sit; // taught 351, 92% agreed
        }
        if (last_.body == Body::Sleep && s.touch == Touch::None) {
            return Body::Sleep; // taught 1087, 93% agreed
        }
        if (s.command == Command::Sit && hunger == HungerBand::Low) {
            return Body::Sit; // taught 282, 94% agreed
        }
        if (s.command == Command::None && hunger == HungerBand::Low) {
            return Body::Stand; // taught 643, 92% agreed
        }
        if (hunger == HungerBand::Low) return Body::Sleep; // taught 287, 91% agreed
        if (s.command == Command::None && !s.food) return Body::Stand; // taught 947, 91% agreed
        if (s.command == Command::Bed && !s.food) return Body::Sleep; // taught 430, 94% agreed
        if (!s.food) return Body::Sit; // taught 430, 91% agreed
        return Body::Eat;
    }

    // The first row that matches wins.
    Tail next_tail_action(const State& s) {
        if (last_.tail == Tail::Tucked && s.touch == Touch::None) {
            return Tail::Tucked; // taught 1371, 92% agreed
        }
        if (!s.owner_near) return Tail::Still; // taught 1987, 92% agreed
        if (s.touch == Touch::Smack) return Tail::Tucked; // taught 592, 93% agreed
        return Tail::Wag;
    }

    // The first row that matches wins.
    static Face next_face_action(const State& s) {
        const HungerBand hunger = hunger_band(s);
        if (s.touch == Touch::None && hunger == HungerBand::High) {
            return Face::Pleading; // taught 982, 93% agreed
        }
        if (s.touch == Touch::Smack) return Face::Scared; // taught 592, 91% agreed
        if (s.touch == Touch::Stroke) return Face::Happy; // taught 1196, 92% agreed
        return Face::Calm;
    }

    static State read(const State& state) {
        State s = state;
        s.hunger = finite(state.hunger, 0.0, 100.0);
        return s;
    }

    // The most taught action leads; of two, the later.
    static void count_lesson(std::vector<int>& lesson, int action) {
        lesson[action + 1] = lesser(lesson[action + 1] + 1, kMaxCount);
        if (lesson[action + 1] >= lesson[lesson[0] + 1]) lesson[0] = action;
    }

    // Keeps a number in its range, whatever the game has set it to.
    static double within(const double& x, double low, double high) {
        return x > low ? (x < high ? x : high) : low;
    }

    // NaN reads as `missing`, and an infinity as the end of the range.
    static double finite(const double& value, double low, double high, double missing = 0.0) {
        unsigned long long bits; // these tell NaN even where fast math cannot be turned off
        std::memcpy(&bits, &value, sizeof bits);
        if ((bits << 1) > (0x7FFull << 53)) return missing; // unsigned, it lies past infinity
        return value > 1e30 ? high : value < -1e30 ? low : value;
    }

    // Not std::min, whose name the Windows headers take for a macro.
    template <typename Item>
    static Item lesser(Item a, Item b) { return b < a ? b : a; }

    static constexpr int kMaxCount = 999999999; // a count stops here
    static constexpr double kSnapshotVersion = 1.0; // of the layout that `snapshot` writes
    static constexpr double kSnapshotId = 2147868222.0; // a hash of the name, actions and memory

    std::array<int, 7> body_key_{};
    Actions last_{}; // the state is the action chosen last
    Lessons lessons_{};
    std::array<int, 7> face_key_{};
    std::array<int, 7> tail_key_{};
    Actions actions_{};
};

} // namespace pet

#if defined(_MSC_VER) || (defined(__clang__) && defined(__FAST_MATH__))
#pragma float_control(pop)
#elif defined(__GNUC__) && !defined(__clang__)
#pragma GCC pop_options
#endif

// If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum e4f18cf9.
