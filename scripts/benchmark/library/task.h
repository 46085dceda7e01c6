#pragma once

#include "formats/formats.h"
#include "libscene/query/order.h"

#include <functional>
#include <map>

// The subcommands as a program that links the library would do them: PROGRAM JOB IN OUT [ARGUMENT]
namespace scene::bench {

/// The nodes that the survey selects with `#1` and `#2`.
inline constexpr std::array firstGroup{NodeId(1)};
inline constexpr std::array firstPart{NodeId(2)};

struct Task {
    Path input;
    Path output;
    std::string argument;
    Scene scene;
    Notes notes;
    Transaction files;
    /// Written in place of the scene, if a job sets it.
    std::optional<Bytes> product;

    /// A query's answer stays in memory, so only its size is written.
    void report(size_t count) { product = Bytes::owning(std::to_string(count)); }

    Scene read(const Path& path) { return readScene(path, {}, notes); }
    std::vector<NodeId> roots() const { return scene.nodes.roots().toVector(); }
    std::vector<NodeId> atDepth(uint32_t depth) const {
        const Order order(scene.nodes);
        std::vector<NodeId> nodes(order.staged().begin(), order.staged().end());
        std::erase_if(nodes, [&](NodeId node) { return order.depth(node) != depth; });
        return nodes;
    }
    std::vector<NodeId> parts() const { return atDepth(2); }
};

using Jobs = std::map<std::string_view, std::function<void(Task&)>>;

inline int run(const Jobs& jobs, std::span<char*> arguments) try {
    if (arguments.size() < 4 || !jobs.contains(arguments[1]))
        throw Error("usage: {} JOB IN OUT [ARGUMENT]", arguments[0]);
    Task task{arguments[2], arguments[3], arguments.size() > 4 ? arguments[4] : ""};
    if (isSceneFile(task.input) && arguments[1] != std::string_view("validate"))
        task.scene = task.read(task.input);
    jobs.at(arguments[1])(task);
    if (task.product)
        task.files.add(task.output, {*task.product});
    else if (!task.output.empty())
        writeScene(task.scene, task.output, {}, task.files, task.notes);
    task.files.commit();
    return 0;
} catch (const Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}

} // namespace scene::bench
