#pragma once

#include "formats/ifc/step.h"

#include <map>

namespace scene::ifc {

/// What could not be read or made, by what it is: how often, and the first cause.
class Omissions {
public:
    void add(std::string_view what, const std::string& cause, size_t count = 1) {
        entries_.try_emplace(std::string(what.substr(0, 60)), 0, cause).first->second.first += count;
    }
    void add(const Omissions& others) {
        for (const auto& [what, entry] : others.entries_)
            add(what, entry.second, entry.first);
    }

    /// Does `work`, and counts `record` as left out if that meets a bad record.
    template <class Work>
    void attempt(const Value& record, const Work& work) {
        try {
            work();
        } catch (const BadRecord& error) {
            add(record.type(), error.what());
        }
    }

    void report(Notes& notes) const {
        for (const auto& [what, entry] : entries_)
            notes.add(Code::leftOut, "left out {} {}: {}", entry.first, what, entry.second);
    }

private:
    std::map<std::string, std::pair<size_t, std::string>> entries_;
};

} // namespace scene::ifc
