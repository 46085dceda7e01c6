#pragma once

#include "formats/gltf/linked_files.h"
#include "libscene/core/storage.h"

namespace scene::gltf {

/// Puts the files that a scene refers to beside it, and succeeds the scene that was at its path.
///
/// A buffer of that earlier scene is ours to replace or remove if it is in or below the scene's folder and no other
/// scene refers to it. Every other file stays as it is, and differing content takes a name with a hash. If `gltf` is a
/// link, the folder is its target's.
class SideFiles {
public:
    SideFiles(const Path& gltf, Transaction& files);

    /// The URI under which the scene finds `content`: the old one wherever that can hold it.
    std::string place(const Resource& resource, const Pieces& content, std::string_view extension);

    struct Uris {
        std::string lasting;
        /// Where the content is while an earlier buffer is being replaced. Empty if none is.
        std::string standIn;
    };
    Uris placeBuffer(const Resource& resource, const Pieces& content);

    /// Adds the scene itself, and removes or notes what it has stopped using. `meanwhile` has the stand-ins' URIs.
    void finish(const Pieces& content, const Pieces& meanwhile, Notes& notes);

private:
    Path nameFor(const Resource& resource, const Pieces& content, std::string_view extension) const;
    std::string use(const Path& name, const Resource& resource);
    std::optional<std::string> reasonToKeep(const Path& buffer) const;
    bool mayReplace(const Path& buffer) const;

    Path given_;
    Path gltf_;
    Path folder_;
    Transaction& files_;
    /// What the earlier scene refers to, and those of the files that are ours unless another scene uses them.
    std::set<Path> earlier_;
    std::set<Path> earlierBuffers_;
    /// Whether the earlier scene's files could be reached from a link in another folder too.
    bool openedByLink_ = false;
    std::set<Path> used_;
    std::vector<Replacement> replacements_;
};

} // namespace scene::gltf
