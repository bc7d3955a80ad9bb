// Vector clocks, which tell whether one command is sure to end before another starts.
//
// The commands are sorted into chains, in each of which every command follows the one before. A clock says how far
// along each chain is known to have ended. A chain is used again by any command that follows its end, so their number
// is that of the commands that could run at once, and not that of the queues or of the commands so far.
#pragma once

#include <clef/detail/base/config.hpp>

#include <algorithm>
#include <vector>

namespace clef::detail::sanitizing {

/// A command's place in a chain, which counts from 1.
struct Stamp {
    std::size_t chain = 0;
    std::uint64_t tick = 0;
};

/// A set of commands that holds all that come before any of them.
class Clock {
public:
    [[nodiscard]] bool has(Stamp stamp) const noexcept {
        return stamp.tick == 0 || (stamp.chain < ticks_.size() && ticks_[stamp.chain] >= stamp.tick);
    }

    [[nodiscard]] bool has_all_of(const Clock& other) const noexcept {
        for (std::size_t chain = 0; chain < other.ticks_.size(); ++chain) {
            if (!has({chain, other.ticks_[chain]})) {
                return false;
            }
        }
        return true;
    }

    void add(Stamp stamp) {
        ticks_.resize((std::max)(ticks_.size(), stamp.chain + 1));
        ticks_[stamp.chain] = (std::max)(ticks_[stamp.chain], stamp.tick);
    }

    void add(const Clock& other) {
        for (std::size_t chain = 0; chain < other.ticks_.size(); ++chain) {
            add({chain, other.ticks_[chain]});
        }
    }

    /// Adds a new command that follows those of `before`, to this clock of all commands. Past the limit on chains it
    /// is taken to follow the shortest one too, which can only hide a race.
    Stamp add_command(const Clock& before) {
        constexpr std::size_t most_chains = 256;
        std::size_t chain = 0;
        while (chain < ticks_.size() && !before.has({chain, ticks_[chain]})) {
            ++chain;
        }
        if (chain == most_chains) {
            chain = static_cast<std::size_t>(std::min_element(ticks_.begin(), ticks_.end()) - ticks_.begin());
        }
        const Stamp stamp{chain, chain < ticks_.size() ? ticks_[chain] + 1 : 1};
        add(stamp);
        return stamp;
    }

private:
    std::vector<std::uint64_t> ticks_;
};

} // namespace clef::detail::sanitizing
