#pragma once

#include "libscene/core/id.h"

#include <memory>
#include <vector>

namespace scene {

/// Counts the edits to one piece of data, so that what was derived from it can refuse to be read afterwards.
/// Assigning, moving from and destroying the data all count as edits.
class Revision {
public:
    Revision() = default;
    Revision(const Revision& /*other*/) {}
    Revision(Revision&& other) noexcept { other.advance(); }
    Revision& operator=(const Revision& other);
    Revision& operator=(Revision&& other) noexcept;
    ~Revision() { advance(); }

    void advance() { ++*count_; }

    /// The revision at one moment.
    class Stamp {
    public:
        explicit Stamp(const Revision& revision) : count_(revision.count_), seen_(*count_) {}
        /// Throws std::logic_error if the data has been edited since.
        void check() const {
            if (*count_ != seen_)
                throwStale();
        }

    private:
        [[noreturn]] static void throwStale();
        std::shared_ptr<const uint64_t> count_;
        uint64_t seen_;
    };

private:
    std::shared_ptr<uint64_t> count_ = std::make_shared<uint64_t>(0);
};

/// A restated row has changed, but has a new source that says all of it.
enum class RowState : uint8_t { unchanged, restated, edited, removed };

/// Objects by id. Rows change only through `edit`, so a writer knows which ones it can copy from their source.
template <class T>
class Table {
public:
    Table() = default;
    /// Rows as read from a file.
    explicit Table(std::vector<T> rows)
        : rows_(std::move(rows)), states_(rows_.size(), RowState::unchanged), kept_(rows_.size()),
          readCount_(rows_.size()) {}

    size_t size() const { return rows_.size(); }
    bool empty() const { return rows_.empty(); }
    /// Every id, removed ones too.
    IdRange<Id<T>> ids() const { return {size()}; }
    const T& operator[](Id<T> id) const { return rows_[id.index]; }
    RowState state(Id<T> id) const { return states_[id.index]; }
    bool removed(Id<T> id) const { return state(id) == RowState::removed; }
    /// Whether the row came from `add`, and not from the file.
    bool added(Id<T> id) const { return id.index >= readCount_; }
    bool kept(Id<T> id) const { return kept_[id.index] && !removed(id); }

    /// References to rows are valid until the next `add`.
    T& edit(Id<T> id) {
        if (!removed(id))
            states_[id.index] = RowState::edited;
        return rows_[id.index];
    }
    /// For the fields that are never written, so that the row's state stays.
    T& annotate(Id<T> id) { return rows_[id.index]; }
    /// Replaces a row by one that equals its own source.
    void restate(Id<T> id, T row) {
        edit(id) = std::move(row);
        if (!removed(id))
            states_[id.index] = RowState::restated;
    }
    Id<T> add(T row) {
        rows_.push_back(std::move(row));
        states_.push_back(RowState::edited);
        kept_.push_back(false);
        return Id<T>(size() - 1);
    }
    /// Stages and animations apart, an object is written only while something uses it, unless it is kept. Readers keep
    /// what the file itself left unused.
    void keep(Id<T> id) { kept_[id.index] = true; }
    /// Gives up a stage, an animation or a kept object. One that is still in use is written all the same.
    void remove(Id<T> id) { states_[id.index] = RowState::removed; }

private:
    std::vector<T> rows_;
    std::vector<RowState> states_;
    std::vector<bool> kept_;
    size_t readCount_ = 0;
};

} // namespace scene
