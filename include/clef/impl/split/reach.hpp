// What each name does, through all the declarations that it reaches.
#pragma once

#include <clef/impl/split/level.hpp>

namespace clef::detail::proof {

/// A declaration at program scope. Where a conditional blurs the end of one, several count as one.
struct Declaration {
    Ids defined;
    /// Every name in it, and the function of each call.
    Ids named;
    Ids called;
    unsigned effects = 0;
    /// What its own variables may take of a work-item's stack.
    std::uint64_t private_bytes = 0;
};

class Reach {
public:
    CLEF_COLD Reach(const std::vector<Declaration>& declarations, Symbols& symbols) : nodes_(symbols.count()) {
        for (const Declaration& declaration : declarations) {
            add(declaration, symbols);
        }
        spread_effects();
        add_up_bytes();
    }

    [[nodiscard]] CLEF_COLD unsigned effects_of(Id name) const noexcept { return nodes_[name].effects; }

    /// Each call counts, as a driver may inline them all and keep their variables apart.
    [[nodiscard]] CLEF_COLD std::uint64_t private_bytes_of(Id name) const noexcept {
        return nodes_[name].callees_left > 0 ? unbounded : nodes_[name].bytes;
    }

private:
    /// A symbol, or a declaration. A symbol uses and calls each declaration that defines it.
    struct Node {
        unsigned effects = 0;
        std::uint64_t bytes = 0;
        Ids users;
        Ids callers;
        /// How many of its calls have yet to be added to `bytes`. In a cycle, some never are.
        std::size_t callees_left = 0;
    };

    CLEF_COLD void add_call(Id caller, Id callee) {
        nodes_[callee].users.push_back(caller);
        nodes_[callee].callers.push_back(caller);
        ++nodes_[caller].callees_left;
    }

    CLEF_COLD void add(const Declaration& declaration, Symbols& symbols) {
        const auto node = static_cast<Id>(nodes_.size());
        nodes_.emplace_back().bytes = declaration.private_bytes;
        unsigned effects = declaration.effects;
        for (const Id name : declaration.defined) {
            add_call(name, node);
        }
        for (const Id name : declaration.named) {
            const Symbol& symbol = symbols[name];
            if (symbol.is_object) {
                nodes_[name].users.push_back(node);
            }
            // It may have been pasted from a driver's macro, and so be another name to the compiler.
            if (symbol.is_pasted && !symbol.is_declared && !symbol.is_macro && !symbol.meaning.is_built_in) {
                effects |= Effects::is_unread;
            }
        }
        for (const Id name : declaration.called) {
            const Symbol& symbol = symbols[name];
            add_call(node, name);
            effects |= symbol.meaning.call_effects;
            // A macro's name is left in the alternative in which that macro is undefined.
            if (!symbol.has_body && !symbol.is_macro && !symbol.meaning.is_built_in) {
                effects |= Effects::is_unread;
            }
        }
        nodes_[node].effects = effects;
    }

    /// A node is visited again only when it gains an effect, and there are few of those.
    CLEF_COLD void spread_effects() {
        Ids changed;
        for (Id node = 0; node < nodes_.size(); ++node) {
            changed.push_back(node);
        }
        while (!changed.empty()) {
            const Node& node = nodes_[changed.back()];
            changed.pop_back();
            for (const Id user : node.users) {
                if ((node.effects & ~nodes_[user].effects) != 0) {
                    nodes_[user].effects |= node.effects;
                    changed.push_back(user);
                }
            }
        }
    }

    CLEF_COLD void add_up_bytes() {
        Ids complete;
        for (Id node = 0; node < nodes_.size(); ++node) {
            if (nodes_[node].callees_left == 0) {
                complete.push_back(node);
            }
        }
        while (!complete.empty()) {
            const Node& node = nodes_[complete.back()];
            complete.pop_back();
            for (const Id caller : node.callers) {
                nodes_[caller].bytes = bounded(nodes_[caller].bytes + node.bytes);
                if (--nodes_[caller].callees_left == 0) {
                    complete.push_back(caller);
                }
            }
        }
    }

    std::vector<Node> nodes_;
};

} // namespace clef::detail::proof
