#include "libscene/base/json_edit.h"
#include "libscene/core/gltf/material_fields.h"
#include "libscene/core/gltf/node_json.h"
#include "libscene/core/gltf/object_fields.h"

#include <doctest/doctest.h>

#include <set>

namespace scene::gltf {
namespace {

/// Takes the place of a writer, and holds each field that a row binds to the member of that name in a schema.
template <class Row>
class FieldChecker : public FieldWriter<Row> {
public:
    /// `otherSpelling` picks among the names that a file may choose between.
    static void check(const Schema& schema, bool otherSpelling, const Row& row = {}, auto... args) {
        const Scene scene;
        const Context context(scene);
        std::string text;
        JsonWriter json(text);
        FieldChecker io(text, json, row, context);
        io.schema_ = schema;
        io.otherSpelling_ = otherSpelling;
        bindFields(io, args...);
    }

    bool has(std::string_view /*key*/, bool /*whenWriting*/) const { return otherSpelling_; }

    template <class T>
    void field(std::string_view key, T Row::* field) {
        const Member& member = named(key);
        static const Row defaults{};
        const T& value = defaults.*field;
        // A field that starts at a value which a file could hold has that for its default.
        bool hasDefault = !member.defaultValue.empty() || std::is_same_v<T, bool> || requires { value.x; };
        if constexpr (std::is_same_v<T, double>)
            hasDefault = hasDefault || (value > member.least && value < infinity) ||
                         (value == member.least && !member.excludesLeast);
        if (!hasDefault)
            return;
        std::string text;
        JsonWriter writer(text);
        writeValue(writer, value);
        CHECK_MESSAGE(text == member.defaultValue, key);
    }
    void required(std::string_view key, auto /*field*/) { CHECK_MESSAGE(named(key).isRequired, key); }
    void always(std::string_view key, auto field) { required(key, field); }
    bool word(std::string_view key, auto field, Words words, bool always = false) {
        const Member& member = named(key);
        // A channel's path is open to extensions.
        if (key == "path")
            return true;
        std::string all;
        for (const std::string_view word : words)
            all.append(all.empty() ? "" : " ").append(word);
        CHECK(all == member.words);
        CHECK(member.defaultValue == (always ? "" : words.begin()[static_cast<size_t>(Row{}.*field)]));
        return true;
    }
    void group(std::string_view key, const auto& bindGroup, bool /*always*/ = false) {
        const auto outer = std::pair(schema_, inExtensions_);
        if (key != "extensions")
            schema_ = inside(key);
        inExtensions_ = key == "extensions";
        bindGroup();
        std::tie(schema_, inExtensions_) = outer;
    }
    void extras(const auto& /*bindGroup*/) {}
    void object(std::string_view key, TextureUse Row::* /*field*/, auto... args) {
        FieldChecker<TextureUse>::check(inside(key), otherSpelling_, {}, args...);
    }
    template <class T>
    void object(std::string_view key, std::optional<T> Row::* /*field*/, auto... args) {
        FieldChecker<T>::check(inside(key), otherSpelling_, {}, args...);
    }
    template <class T>
    void list(std::string_view key, std::vector<T> Row::* /*field*/) {
        FieldChecker<T>::check(inside(key), otherSpelling_);
    }

private:
    using FieldWriter<Row>::FieldWriter;

    const Member& named(std::string_view key) const {
        REQUIRE_MESSAGE(schema_.find(key), key);
        return *schema_.find(key);
    }
    Schema inside(std::string_view key) const {
        if (!inExtensions_)
            return *named(key).schema;
        const std::optional<Schema> added = extensionNamed(key).schemaOn(schema_);
        REQUIRE_MESSAGE(added.has_value(), key);
        return *added;
    }

    Schema schema_;
    bool inExtensions_ = false;
    bool otherSpelling_ = false;
};

template <class Row>
void checkFields(Kind kind, const Row& row = {}) {
    for (const bool otherSpelling : {false, true})
        FieldChecker<Row>::check(*schemaOf(kind), otherSpelling, row);
}

void collect(const Schema& schema, std::vector<Schema>& all) {
    all.push_back(schema);
    for (const Member& member : schema.members)
        if (member.schema)
            collect(*member.schema, all);
}

std::vector<Schema> allSchemas() {
    std::vector<Schema> all;
    collect(rootSchema, all);
    for (const Extension& extension : knownExtensions())
        for (const Addition& addition : extension.additions)
            collect(addition.schema(), all);
    return all;
}

TEST_CASE("the fields of each row have the names, words and defaults of its schema") {
    checkFields<Stage>(Kind::stage);
    checkFields<NodeTraits>(Kind::node);
    checkFields<Mesh>(Kind::mesh);
    checkFields<Material>(Kind::material);
    checkFields<Texture>(Kind::texture);
    checkFields<Sampler>(Kind::sampler);
    checkFields<Image>(Kind::image);
    checkFields<Skin>(Kind::skin);
    checkFields<Animation>(Kind::animation);
    checkFields<Camera>(Kind::camera);
    checkFields<Accessor>(Kind::accessor);
    checkFields<BufferView>(Kind::view);
    checkFields<Buffer>(Kind::buffer);
    checkFields(Kind::light, Light{.type = LightType::spot});
    checkFields<Variant>(Kind::variant);
    checkFields<Emitter>(Kind::emitter);
    checkFields<Sound>(Kind::sound);
    checkFields<Audio>(Kind::audio);
    checkFields<Carried>(Kind::lightProfile);
}

TEST_CASE("a plain node is read and written with the names and defaults of its schema") {
    const Schema& schema = *schemaOf(Kind::node);
    JsonParser parser;
    for (const Member& member : schema.members) {
        if (member.defaultValue.empty())
            continue;
        const std::string given = fmt::format(R"({{"{}":{}}})", member.name, member.defaultValue);
        NodeRow row;
        readNode(parser.parse(given), {}, row);
        CHECK(row.traits == nullptr);
        CHECK((row.local.matrix() == Mat4(1)));

        std::string text;
        JsonWriter json(text);
        writePlainNode(json, "named", row.local, MeshId(0), std::vector{NodeId(1)});
        CHECK(parser.parse(text)[member.name].text() == member.defaultValue);
        for (const Json& written : parser.parse(text))
            CHECK_MESSAGE(schema.find(written.key()), written.key());
    }
}

TEST_CASE("each default is spelt as canonical JSON, and each placeholder has the required members") {
    JsonParser parser;
    for (const Schema& schema : allSchemas())
        for (const Member& member : schema.members) {
            if (member.type != Member::text && !member.defaultValue.empty())
                CHECK(canonicalJson(parser.parse(member.defaultValue)) == member.defaultValue);
            if (member.isRequired && schema.placeholder != "{}")
                CHECK_MESSAGE(static_cast<bool>(parser.parse(schema.placeholder)[member.name]), member.name);
        }
}

TEST_CASE("each kind of object has one table") {
    std::multiset<Kind> tables;
    for (const Schema& schema : allSchemas())
        for (const Member& member : schema.members)
            if (member.form == Member::table)
                tables.insert(member.target);
    CHECK(std::ranges::equal(tables, allKinds));
}

TEST_CASE("each extension is listed once, and extends only objects that exist") {
    std::set<std::string_view> names;
    for (const Schema& schema : allSchemas())
        names.insert(schema.name);
    for (const Extension& extension : knownExtensions()) {
        CHECK_MESSAGE(&extensionNamed(extension.name) == &extension, extension.name);
        for (const Addition& addition : extension.additions) {
            const std::string_view owners = addition.owners;
            const auto found = std::ranges::count_if(names, [&](auto name) { return isAmong(name, owners); });
            CHECK_MESSAGE(found == std::ranges::count(owners, ' ') + 1, extension.name);
        }
    }
}

} // namespace
} // namespace scene::gltf
