// support/runtimes.py puts the includes before this, and defines the words in capitals.
long allocations = 0;

void* operator new(std::size_t size) {
    allocations++;
    return std::malloc(size);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

int main() {
    NAMESPACE::Brain npcs[2];
    for (std::string text; std::getline(std::cin, text);) {
        line = std::istringstream(text);
        const int who = std::stoi(word());
        const std::string method = word();
        auto& npc = npcs[who];
        if (method == "reset") npc.reset();
        if (method == "turn") {
            const std::string knob = word();
            [[maybe_unused]] const double value = std::stod(word());
            TURN
        }
        if (method == "use_variant") {
            next_cells();
            USE_VARIANT;
        }
        if (method == "set_seed") {
            SET_SEED;
        }
        if (method == "take_over") {
            const long before = allocations;
            if (!npc.resume(npcs[1 - who].snapshot())) say("refused");
            assert(allocations == before);
        }
        if (method == "snapshot") {
            std::printf("text");
            for (const double each : npc.snapshot()) std::printf(" %.17g", each);
            std::puts("");
        }
        if (method == "resume") {
            next_cells();
            NAMESPACE::Snapshot saved;
            for (double& each : saved) each = Cell{};
            if (!npc.resume(saved)) say("refused");
        }
        if (method == "decide") {
            next_cells();
            const NAMESPACE::State state{STATE};
            READ_MORE
            const long before = allocations;
            const auto RESULT = npc.decide(state MORE);
            assert(allocations == before);
            PRINT
            std::puts("");
        }
#ifdef IS_TABLE
        if (method == "teach") {
            next_cells();
            const NAMESPACE::State state{STATE};
            next_cells();
            npc.teach(state, SHOWN);
        }
#endif
#ifdef IS_NETWORK
        if (method == "learn") npc.learn(std::stod(word()));
        if (method == "learn_from") npc.learn_from(npcs[1 - who], std::stod(word()));
#endif
#ifndef IS_PLAIN
        const char* why = "";
        if (method == "save") say(npc.save());
        if (method == "restore" && !npc.restore(word(), &why)) say(why);
#endif
    }
}
