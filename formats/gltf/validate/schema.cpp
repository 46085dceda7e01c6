#include "formats/gltf/validate/checks.h"

#include <cmath>

namespace scene::gltf::rules {
namespace {

bool hasType(const Json& value, Member::Type type) {
    switch (type) {
        case Member::boolean: return value.type() == JsonType::boolean;
        case Member::number: return value.isNumber();
        case Member::integer:
        case Member::index: return value.isNumber() && value.number() == std::floor(value.number());
        case Member::text: return value.isString();
        default: return value.isObject();
    }
}

std::string_view typeName(Member::Type type) {
    constexpr std::array<std::string_view, 6> names{"true or false", "an integer", "a number",
                                                    "a string",      "an index",   "an object"};
    return names.at(type);
}

std::string rangeText(const Member& property) {
    const std::string least = fmt::format("{} {}", property.excludesLeast ? "more than" : "at least", property.least);
    return property.most == infinity ? least : fmt::format("{} and at most {}", least, property.most);
}

/// Whether the value is an array, or an object, with something in it.
bool checkFilled(const Cursor& at, JsonType type) {
    if (at->type() != type)
        at.report("TYPE_MISMATCH", type == JsonType::array ? "an array" : "an object", at.excerpt());
    else if (at->size() == 0)
        at.report("EMPTY_ENTITY");
    return at->type() == type && at->size() > 0;
}

/// Reports each element that repeats an earlier one, in n log n time.
void checkUnique(const Cursor& list) {
    using Key = std::pair<double, std::string_view>;
    const auto keyOf = [](const Json& value) { return Key(value.number(), value.string()); };
    // Lists of indices mostly rise, which shows without any memory that none repeats.
    bool rises = true;
    Key last(-infinity, {});
    for (const Json& element : *list)
        rises = rises && std::exchange(last, keyOf(element)) < keyOf(element);
    if (rises)
        return;
    std::set<Key> seen;
    list.forEachElement([&](const Cursor& element) {
        if ((element->isNumber() || element->isString()) && !seen.insert(keyOf(*element)).second)
            element.report("DUPLICATE_ELEMENTS", element.excerpt());
    });
}

void checkIndex(const Document& document, const Cursor& at, Kind target) {
    if (!wholeNumber(*at))
        at.report("INVALID_INDEX", at.excerpt());
    else if (target == Kind::root)
        return;
    else if (const auto index = document.resolve(target, *at))
        document.markUsed(target, *index);
    else
        at.report("UNRESOLVED_REFERENCE", at.excerpt());
}

/// For a value of the right type.
void checkValue(const Document& document, const Cursor& at, const Member& property) {
    const double number = at->number();
    if (property.type == Member::object)
        checkSchema(document, at, *property.schema);
    else if (property.type == Member::index)
        checkIndex(document, at, property.target);
    else if (!property.words.empty()) {
        if (!isAmong(at->isString() ? std::string(at->string()) : fmt::format("{}", number), property.words))
            at.report("VALUE_NOT_IN_LIST", at.excerpt(), property.words);
    } else if (number < property.least || number > property.most ||
               (property.excludesLeast && number == property.least))
        at.report("VALUE_NOT_IN_RANGE", at.excerpt(), rangeText(property));
}

void checkList(const Document& document, const Cursor& list, const Member& property) {
    if (!checkFilled(list, JsonType::array))
        return;
    if (property.length != 0 && list->size() != property.length) {
        list.report("ARRAY_LENGTH_NOT_IN_LIST", list->size(), property.length);
        return;
    }
    list.forEachElement([&](const Cursor& element) {
        if (property.type == Member::index || hasType(*element, property.type))
            checkValue(document, element, property);
        else
            (property.type == Member::text ? element : list)
                .report("ARRAY_TYPE_MISMATCH", typeName(property.type), element.excerpt());
    });
    if (property.type == Member::index || property.type == Member::text)
        checkUnique(list);
}

void checkDictionary(const Document& document, const Cursor& at, Kind target) {
    if (checkFilled(at, JsonType::object))
        at.forEachMember([&](const Cursor& member) { checkIndex(document, member, target); });
}

void checkDictionaries(const Document& document, const Cursor& list, Kind target) {
    checkFilled(list, JsonType::array);
    list.forEachElement([&](const Cursor& element) {
        if (element->isObject())
            checkDictionary(document, element, target);
        else
            list.report("ARRAY_TYPE_MISMATCH", "an object", element.excerpt());
    });
}

void checkTable(const Cursor& table) {
    checkFilled(table, JsonType::array);
    table.forEachElement([&](const Cursor& element) {
        if (!element->isObject())
            table.report("ARRAY_TYPE_MISMATCH", "an object", element.excerpt());
    });
}

void checkProperty(const Document& document, const Cursor& at, const Member& property) {
    switch (property.form) {
        case Member::list: checkList(document, at, property); break;
        case Member::dictionary: checkDictionary(document, at, property.target); break;
        case Member::listOfDictionaries: checkDictionaries(document, at, property.target); break;
        case Member::table: checkTable(at); break;
        case Member::single:
            if (hasType(*at, property.type))
                checkValue(document, at, property);
            else
                at.report("TYPE_MISMATCH", typeName(property.type), at.excerpt());
    }
}

/// For an object that points into a table of a top-level extension.
void checkTableIsThere(const Document& document, const Cursor& object, Kind kind) {
    if (document.count(kind) > 0)
        return;
    if (const std::string_view extension = pathOf(kind)[1]; !document.root()["extensions"][extension])
        object.report("UNSATISFIED_DEPENDENCY", fmt::format("/extensions/{}", extension));
}

void checkExtensions(const Document& document, const Cursor& extensions, const Schema& owner) {
    checkIsObject(extensions);
    extensions.forEachMember([&](const Cursor& extension) {
        if (const std::optional<Schema> schema = checkedSchema(document, extension.key(), owner)) {
            checkSchema(document, extension, *schema);
            return;
        }
        checkIsObject(extension);
        if (!document.declares(extension.key()))
            extension.report("UNDECLARED_EXTENSION");
        else if (isCheckedExtension(extension.key()))
            extension.report("UNEXPECTED_EXTENSION_OBJECT");
    });
}

} // namespace

std::optional<Schema> checkedSchema(const Document& document, std::string_view extension, const Schema& owner) {
    const Extension& known = extensionNamed(extension);
    return known.has(Extension::validated) && document.declares(extension) ? known.schemaOn(owner) : std::nullopt;
}

bool checkIsObject(const Cursor& at) {
    if (!at->isObject())
        at.report("TYPE_MISMATCH", "an object", at.excerpt());
    return at->isObject();
}

void checkSchema(const Document& document, const Cursor& object, const Schema& schema) {
    if (!checkIsObject(object))
        return;
    object.forEachMember([&](const Cursor& member) {
        if (const Member* property = schema.find(member.key()))
            checkProperty(document, member, *property);
        else if (member.key() == "extensions")
            checkExtensions(document, member, schema);
        else if (member.key() != "extras")
            member.report("UNEXPECTED_PROPERTY");
        else if (!member->isObject())
            member.report("NON_OBJECT_EXTRAS");
    });
    for (const Member& property : schema.members) {
        if (property.isRequired && object[property.name]->type() <= JsonType::null)
            object.report("UNDEFINED_PROPERTY", property.name);
        if (!property.companion.empty() && object[property.name] && !object[property.companion])
            object[property.name].report("UNSATISFIED_DEPENDENCY", property.companion);
        if (property.type == Member::index && property.target >= Kind::light && property.target != Kind::root)
            checkTableIsThere(document, object, property.target);
    }
}

} // namespace scene::gltf::rules
