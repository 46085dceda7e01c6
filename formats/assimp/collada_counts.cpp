#include "formats/assimp/collada_counts.h"

#include "formats/common/lines.h"
#include "libscene/core/error.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <unordered_map>

namespace scene::assimp {
namespace {

size_t sizeIn(pugi::xml_node element, const char* attribute, unsigned otherwise = 0) {
    return element.attribute(attribute).as_uint(otherwise);
}

size_t wordsIn(pugi::xml_node element) {
    size_t count = 0;
    for (std::string_view text = element.text().get(); !takeWord(text).empty();)
        ++count;
    return count;
}

/// The values that Assimp takes for one element.
size_t widthOf(pugi::xml_node accessor) {
    size_t width = 0;
    for (const pugi::xml_node param : accessor.children("param"))
        width += std::string_view(param.attribute("type").value()) == "float4x4" ? 16 : 1;
    return std::max<size_t>(width, 1);
}

/// How many of its elements lie within an array of `length` values.
size_t elementsWithin(pugi::xml_node accessor, size_t width, size_t length) {
    const size_t count = sizeIn(accessor, "count");
    const size_t stride = sizeIn(accessor, "stride", 1);
    const size_t firstEnd = sizeIn(accessor, "offset") + width;
    if (firstEnd > length)
        return 0;
    return stride == 0 ? count : std::min(count, (length - firstEnd) / stride + 1);
}

class Mender : public pugi::xml_tree_walker {
public:
    bool for_each(pugi::xml_node& element) override {
        const std::string_view kind = element.name();
        if (kind == "source" || kind == "geometry" || kind == "controller" || kind.ends_with("_array"))
            byId_.emplace(element.attribute("id").value(), element);
        else if (kind == "accessor")
            accessors_.push_back(element);
        else if (kind == "skin")
            skins_.push_back(element);
        return true;
    }

    bool run() {
        const bool changed = std::ranges::count_if(accessors_, [&](pugi::xml_node one) { return mend(one); }) > 0;
        for (const pugi::xml_node skin : skins_)
            check(skin);
        return changed;
    }

private:
    pugi::xml_node sourceOf(pugi::xml_node element) const {
        const std::string_view url = element.attribute("source").value();
        const auto found = byId_.find(url.substr(url.starts_with('#') ? 1 : 0));
        return url.empty() || found == byId_.end() ? pugi::xml_node() : found->second;
    }

    pugi::xml_node accessorOf(pugi::xml_node parent, const char* semantic) const {
        return sourceOf(parent.find_child_by_attribute("input", "semantic", semantic))
            .child("technique_common")
            .child("accessor");
    }

    bool mend(pugi::xml_node accessor) {
        pugi::xml_node array = sourceOf(accessor);
        const size_t width = widthOf(accessor);
        if (!array || elementsWithin(accessor, width, sizeIn(array, "count")) == sizeIn(accessor, "count"))
            return false;
        // Some exporters list more params than the stride has room for. The last element gets zeros for those.
        const size_t spare = width - std::clamp<size_t>(sizeIn(accessor, "stride", 1), 1, width);
        if (recounted_.insert(array).second) {
            std::string text = array.text().get();
            for (size_t added = 0; added < spare; ++added)
                text += " 0";
            array.text() = text.c_str();
            array.remove_attribute("count");
            array.append_attribute("count") = wordsIn(array);
        }
        accessor.attribute("count") = elementsWithin(accessor, width, sizeIn(array, "count"));
        return true;
    }

    void check(pugi::xml_node skin) const {
        const char* id = skin.parent().attribute("id").value();
        const pugi::xml_node influences = skin.child("vertex_weights");
        if (!influences)
            return;
        const pugi::xml_node morph = sourceOf(skin).child("morph");
        const pugi::xml_node mesh = sourceOf(morph.empty() ? skin : morph).child("mesh");
        const size_t vertices = sizeIn(accessorOf(mesh.child("vertices"), "POSITION"), "count");
        if (const size_t weighted = sizeIn(influences, "count"); weighted < vertices)
            throw Error("the skin '{}' has weights for only {} of {} vertices", id, weighted, vertices);

        const pugi::xml_node matrices = accessorOf(skin.child("joints"), "INV_BIND_MATRIX");
        const size_t joints = std::min(sizeIn(accessorOf(skin.child("joints"), "JOINT"), "count"),
                                       elementsWithin(matrices, 16, sizeIn(sourceOf(matrices), "count")));
        const pugi::xml_node weights = accessorOf(influences, "WEIGHT");
        // Without any weights, each is 1.
        const size_t weightCount = sizeIn(sourceOf(weights), "count") == 0 ? SIZE_MAX : sizeIn(weights, "count");
        std::string_view pairs = influences.child_value("v");
        const auto checkNext = [&](std::string_view what, size_t count) {
            const std::string_view word = takeWord(pairs);
            size_t index = 0;
            if (std::from_chars(word.begin(), word.end(), index).ec == std::errc::result_out_of_range || index >= count)
                throw Error("the skin '{}' uses {} {:.20}, but there are only {}", id, what, word, count);
        };
        for (pairs = trimmed(pairs); !pairs.empty();) {
            checkNext("joint", joints);
            checkNext("weight", weightCount);
        }
    }

    std::unordered_map<std::string_view, pugi::xml_node> byId_;
    std::vector<pugi::xml_node> accessors_;
    std::vector<pugi::xml_node> skins_;
    std::set<pugi::xml_node> recounted_;
};

} // namespace

bool mendCounts(pugi::xml_node root) {
    Mender mender;
    root.traverse(mender);
    return mender.run();
}

} // namespace scene::assimp
