#pragma once

#include "formats/gltf/validate/cursor.h"
#include "libscene/core/gltf/header.h"

#include <atomic>
#include <deque>

namespace scene::gltf::rules {

/// A file's JSON, whatever its faults. All but the nodes, which may be millions, stays parsed.
class Document {
public:
    /// Throws JsonError.
    Document(std::string_view json, Issues& issues);

    Issues& issues() const { return issues_; }
    /// The top-level object. Its tables are left out, unless they are empty or no arrays.
    Cursor root() const { return {*root_, {}, issues_}; }
    bool declares(std::string_view extension) const { return declared_.contains(extension); }

    size_t count(Kind kind) const { return used_[kind].size(); }
    /// The index that `reference` holds, if there is such an object.
    std::optional<uint32_t> resolve(Kind kind, const Json& reference) const;
    /// Not for nodes.
    Cursor at(Kind kind, uint32_t index) const { return {*objects_[kind][index], {kind, index}, issues_}; }

    /// In order. Not for nodes.
    template <class Visit>
    void forEach(Kind kind, const Visit& visit) const {
        for (uint32_t index = 0; index < count(kind); ++index)
            visit(at(kind, index));
    }
    /// On all cores; the issues still come in order. Each `batchSize` objects in a row are visited by one thread.
    /// Throws JsonError for nodes, which are parsed only now.
    void forEachInParallel(Kind kind, const std::function<void(const Cursor&)>& visit) const;
    static constexpr size_t batchSize = 512;

    /// Safe to call from several threads.
    void markUsed(Kind kind, uint32_t index) const;
    bool isUsed(Kind kind, uint32_t index) const { return used_[kind][index]; }

private:
    void addTable(Kind kind, JsonOutline& member);
    void addObjects(Kind kind, const Json& array);

    Issues& issues_;
    std::string header_;
    std::deque<JsonParser> parsers_;
    const Json* root_ = nullptr;
    NameSet declared_;
    PerKind<std::vector<const Json*>> objects_;
    std::vector<std::string_view> nodeTexts_;
    mutable PerKind<std::vector<std::atomic<bool>>> used_;
};

/// Calls `work(index, issues)` for each index below `count` on all cores, and appends what it adds in order.
void gatherInParallel(size_t count, Issues& issues, const std::function<void(size_t, Issues&)>& work);

} // namespace scene::gltf::rules
