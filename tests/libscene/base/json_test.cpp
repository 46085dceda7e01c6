#include "libscene/base/json_edit.h"
#include "libscene/base/json_writer.h"
#include "tests/support/random.h"

#include <doctest/doctest.h>

namespace scene::test {
namespace {

std::string randomText() {
    std::string text;
    for (size_t count = randomBelow(5); count > 0; --count)
        text += randomOf<std::string>({"a", "\"", "\\", "\n", "{", "]", ",", ":", "é", "❤", std::string(1, '\0')});
    return text;
}

void writeRandom(JsonWriter& json, size_t depth) {
    switch (randomBelow(depth == 0 ? 3 : 5)) {
        case 0: json.value(randomBetween(-9, 9) * randomOf<double>({1, 1e-30, 1e7})); return;
        case 1: json.value(randomText()); return;
        case 2: json.raw(randomOf<std::string>({"true", "false", "null"})); return;
        case 3:
            json.beginArray();
            for (size_t count = randomBelow(4); count > 0; --count)
                writeRandom(json, depth - 1);
            json.endArray();
            return;
        default:
            json.beginObject();
            for (const std::string_view key : {"a", "b\"", "c"})
                if (oneIn(2))
                    writeRandom(json.key(key), depth - 1);
            json.endObject();
    }
}

std::string randomObject() {
    std::string text;
    JsonWriter json(text);
    writeRandom(json.beginObject().key("first"), 3);
    writeRandom(json.key("second"), 3);
    json.endObject();
    return text;
}

std::string canonical(std::string_view text) {
    JsonParser parser;
    return canonicalJson(parser.parse(text));
}

TEST_CASE("a value knows its own text, whatever the spacing") {
    JsonParser parser;
    const Json& root = parser.parse(" { \"a\" : [ 1.50 , { } ] ,\n\"b\\u0063\" : \"x\\ty\" } ");
    CHECK(root["a"].text() == "[ 1.50 , { } ]");
    CHECK((*root["a"].begin()).number() == 1.5);
    CHECK(root["bc"].string() == "x\ty");
    CHECK(!root["missing"]["deeper"]);
    CHECK(pointerTo(root, *root["a"].begin()) == "/a/0");
}

TEST_CASE("what is not JSON is refused") {
    for (const std::string_view text : {"{", "[1,]", "{\"a\":}", "{\"a\" 1}", "[1 2]", "1,2", "1] [2", "tru", "01",
                                        "NaN", "\"\\x\"", "\"\xff\"", "{\"a\":1}}", "[1}", "{\"a\":1,}"}) {
        CAPTURE(text);
        JsonParser parser;
        CHECK_THROWS_AS(parser.parse(text), JsonError);
    }
}

TEST_CASE("bytes that are not UTF-8 are written as replacement characters") {
    std::string text;
    JsonWriter(text).value("a\xff\xe2\x9d");
    CHECK(text == "\"a\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd\"");
}

TEST_CASE("setting a member makes the objects above it, and removing it takes them away again") {
    const auto path = std::to_array<std::string_view>({"x", "y"});
    CHECK(withMember(R"({"a":1.0})", path, "2") == R"({"a":1.0,"x":{"y":2}})");
    CHECK(withMember(R"({"a":1.0,"x":{"y":2}})", path, "") == R"({"a":1.0})");
    CHECK_THROWS_AS(withMember(R"({"x":[]})", path, "2"), Error);
}

TEST_CASE("changes leave alone what they do not mention") {
    const std::array<std::string_view, 1> containers{"bag"};
    CHECK(applyChanges(R"({"n":1,"own":1e2,"bag":{"a":1,"own":2},"box":{"a":1,"own":3}})",
                       R"({"n":1,"bag":{"a":1},"box":{"a":1}})", R"({"n":2,"new":true})",
                       containers) == R"({"n":2,"own":1e2,"bag":{"own":2},"new":true})");
}

TEST_CASE("random documents survive parsing, outlining and being changed into one another") {
    checkProperty([] {
        const std::string one = randomObject();
        const std::string other = randomObject();
        require(canonical(one) == one, "what is written reads back the same");
        require(canonical(applyChanges(one, one, other)) == other, "the changes from one to the other give the other");
        const std::string padded = one + std::string(64, ' ');
        JsonParser parser;
        const Json& whole = parser.parse(one);
        for (const JsonOutline& member : outlineJson(std::string_view(padded).substr(0, one.size()))) {
            require(member.text == whole[member.key].text(), "the outline finds each member");
            require(member.elements.size() == (whole[member.key].isArray() ? whole[member.key].size() : 0),
                    "and each element");
        }
    });
}

} // namespace
} // namespace scene::test
