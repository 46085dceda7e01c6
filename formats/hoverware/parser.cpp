#include "formats/hoverware/parser.h"

#include "formats/formats.h"
#include "formats/hoverware/tokens.h"

#include <algorithm>
#include <set>
#include <unordered_set>

// NOLINTBEGIN(misc-no-recursion): the grammar nests, to at most `limits::nesting`.
namespace scene::hoverware {
namespace {

/// What a file shares with those that it includes.
struct Shared {
    const ReadOptions& options;
    Notes& notes;
    Definitions definitions;
    std::map<std::string, Value, std::less<>> constants;
    std::map<std::string, Object*, std::less<>> named;
    std::map<Path, std::shared_ptr<const Scene>> foreign;
    /// The HoverWare files that are being read, and all that have been.
    std::set<Path> open;
    std::set<Path> seen;
    std::set<std::string> noted;
    size_t depth = 0;
    size_t repeatedWork = 0;
};

class Parser {
public:
    Parser(Shared& shared, std::string_view text, const Path& path, std::string label)
        : shared_(shared), tokens_(text, std::move(label)), locator_(path, shared.options.access) {}

    std::vector<Object*> topLevel() {
        std::vector<Object*> objects;
        std::unordered_set<const Object*> listed;
        while (tokens_.peek().kind != Token::Kind::end) {
            const Token name = takeName("a class or a constant's name");
            if (tokens_.takeIf("="))
                shared_.constants.insert_or_assign(std::string(name.text), value());
            else if (Object* defined = object(name); listed.insert(defined).second)
                objects.push_back(defined);
        }
        return objects;
    }

private:
    template <class Parse>
    auto nested(const Token& at, const Parse& parse) {
        if (++shared_.depth > limits::nesting)
            tokens_.fail(at, fmt::format("nested deeper than the limit of {} levels", limits::nesting));
        auto result = parse();
        --shared_.depth;
        return result;
    }

    void charge(const Token& at, size_t work) {
        if ((shared_.repeatedWork += work) > limits::repeatedWork)
            tokens_.fail(at, "files are included, or objects listed or changed, more often than the limit allows");
    }

    /// Each text once, at its first place.
    void note(const Token& at, const std::string& text) {
        if (shared_.noted.insert(text).second)
            shared_.notes.add(Code::leftOut, At("{}", tokens_.placeOf(at)), "{}", text);
    }

    Token takeName(std::string_view wanted) {
        if (tokens_.peek().kind != Token::Kind::name)
            tokens_.failExpecting(tokens_.peek(), wanted);
        return tokens_.take();
    }

    /// A new object, or the one that already has the name.
    Object& declare(const Token& className) {
        const std::optional<Class> kind = classNamed(className.text);
        if (!kind)
            tokens_.fail(className, fmt::format("unknown class '{}'", className.text));
        if (kind == Class::unsupported)
            note(className, fmt::format("{} is not supported, and is left out", className.text));
        const std::string name(tokens_.peek().kind == Token::Kind::name ? tokens_.take().text : "");
        if (const auto found = shared_.named.find(name); found != shared_.named.end()) {
            if (found->second->kind != kind)
                tokens_.fail(className, fmt::format("'{}' has another class at {}", name, found->second->place));
            return *found->second;
        }
        Object& made = shared_.definitions.objects.emplace_back(Object{*kind, name, tokens_.placeOf(className)});
        if (!name.empty())
            shared_.named[name] = &made;
        return made;
    }

    Object* object(const Token& className) {
        return nested(className, [&] {
            Object& target = declare(className);
            tokens_.expect("{");
            while (!tokens_.takeIf("}")) {
                const Token name = takeName("a property or '}'");
                tokens_.expect("=");
                apply(target, className.text, name, value());
            }
            return &target;
        });
    }

    void apply(Object& target, std::string_view className, const Token& name, const Value& given) {
        if (target.kind == Class::unsupported)
            return;
        Fit fit = Fit::wrongType;
        if (target.kind != Class::file || name.text != "FileName") {
            fit = passOn(target, name, given);
        } else if (const auto* reference = std::get_if<std::string>(&given)) {
            include(target, name, *reference);
            fit = Fit::set;
        }
        const bool passes = target.kind == Class::group || target.kind == Class::file;
        if (fit == Fit::wrongType)
            note(name,
                 fmt::format("skipped '{}' of {}, whose value has the wrong type or length", name.text, className));
        else if (fit == Fit::unknown)
            note(name, fmt::format("skipped '{}', which is unknown to {}{}", name.text, className,
                                   passes ? " and to the children that it has so far" : ""));
    }

    /// An object that does not know a property hands it to its children. Returns the best that any of them did.
    Fit passOn(Object& first, const Token& name, const Value& given) {
        Fit best = Fit::unknown;
        std::vector<Object*> waiting{&first};
        std::unordered_set<const Object*> reached{&first};
        while (!waiting.empty()) {
            Object& next = *waiting.back();
            waiting.pop_back();
            const Fit fit = setProperty(next, name.text, given);
            best = std::max(best, fit);
            if (fit != Fit::unknown)
                continue;
            charge(name, next.children.size());
            for (Object* child : next.children)
                if (reached.insert(child).second)
                    waiting.push_back(child);
        }
        return best;
    }

    void include(Object& target, const Token& at, const std::string& reference) {
        Path file;
        Bytes text;
        try {
            file = locator_.find(reference);
            if (lowerExtension(file) != ".hw") {
                target.foreign = foreignScene(file, reference);
                target.children.clear();
                target.name = target.name.empty() ? file.stem().string() : target.name;
                return;
            }
            text = readFile(file);
        } catch (const Error& error) {
            tokens_.fail(at, file.empty() ? error.what() : fmt::format("{}: {}", reference, error.what()));
        }
        if (!shared_.open.insert(file).second)
            tokens_.fail(at, fmt::format("'{}' includes itself", reference));
        constexpr size_t costOfOpening = 1000;
        charge(at, shared_.seen.insert(file).second ? 0 : costOfOpening + text.size());
        target.foreign = nullptr;
        target.children = Parser(shared_, asText(text), file, reference).topLevel();
        shared_.open.erase(file);
    }

    std::shared_ptr<const Scene> foreignScene(const Path& file, const std::string& reference) {
        std::shared_ptr<const Scene>& scene = shared_.foreign[file];
        if (!scene) {
            Notes notes;
            // Units and axes are those of the whole assembly, and are applied to it.
            ReadOptions options = shared_.options;
            options.format.clear();
            options.units.reset();
            options.up.reset();
            scene = std::make_shared<const Scene>(readScene(file, options, notes));
            shared_.notes.append(notes, reference);
        }
        return scene;
    }

    Value value() {
        if (tokens_.peek().text == "(" || tokens_.peek().text == "-")
            return sum();
        if (tokens_.takeIf("{"))
            return list();
        if (tokens_.peek().kind == Token::Kind::literal)
            return tokens_.take().value;
        const Token name = takeName("a value");
        if (const std::string lower = toLower(name.text); lower == "true" || lower == "false")
            return lower == "true";
        if (const auto constant = shared_.constants.find(name.text); constant != shared_.constants.end()) {
            if (const auto* objects = std::get_if<std::vector<Object*>>(&constant->second))
                charge(name, objects->size());
            return constant->second;
        }
        if (const auto found = shared_.named.find(name.text); found != shared_.named.end())
            return found->second;
        // Only properties that are left out take the built-in constants.
        if (name.text.starts_with("HW_"))
            return int64_t{0};
        if (!name.text.starts_with("hw") && tokens_.peek().text != "{")
            tokens_.fail(name, fmt::format("'{}' is not defined", name.text));
        return object(name);
    }

    Value list() {
        std::vector<double> numbers;
        std::vector<Object*> objects;
        while (!tokens_.takeIf("}")) {
            const Token first = tokens_.peek();
            if (first.text == "{")
                tokens_.fail(first, "a list cannot hold lists");
            const Value item = value();
            if (const auto* listed = std::get_if<Object*>(&item))
                objects.push_back(*listed);
            else
                numbers.push_back(numberOf(first, item));
            if (!numbers.empty() && !objects.empty())
                tokens_.fail(first, "a list holds either numbers or objects");
            if (!tokens_.takeIf(",") && tokens_.peek().text != "}")
                tokens_.failExpecting(tokens_.peek(), "',' or '}'");
        }
        return objects.empty() ? Value(Array<double>::owning(std::move(numbers))) : Value(std::move(objects));
    }

    double numberOf(const Token& at, const Value& given) const {
        if (const auto* integer = std::get_if<int64_t>(&given))
            return static_cast<double>(*integer);
        if (!std::holds_alternative<double>(given))
            tokens_.failExpecting(at, "a number");
        return std::get<double>(given);
    }

    double sum() {
        const Token first = tokens_.peek();
        double result = product();
        while (tokens_.peek().text == "+" || tokens_.peek().text == "-")
            result += tokens_.take().text == "+" ? product() : -product();
        if (!std::isfinite(result))
            tokens_.fail(first, "the result is not a finite number");
        return result;
    }

    double product() {
        double result = factor();
        while (tokens_.peek().text == "*" || tokens_.peek().text == "/")
            result = tokens_.take().text == "*" ? result * factor() : result / factor();
        return result;
    }

    double factor() {
        const Token first = tokens_.peek();
        return nested(first, [&] {
            if (tokens_.takeIf("-"))
                return -factor();
            if (!tokens_.takeIf("("))
                return numberOf(first, value());
            const double result = sum();
            tokens_.expect(")");
            return result;
        });
    }

    Shared& shared_;
    Tokens tokens_;
    Locator locator_;
};

} // namespace

Definitions parse(std::string_view text, const Path& path, const ReadOptions& options, Notes& notes) {
    Shared shared{options, notes};
    std::error_code nameless;
    shared.open.insert(std::filesystem::canonical(path, nameless));
    shared.definitions.topLevel = Parser(shared, text, path, "").topLevel();
    return std::move(shared.definitions);
}

} // namespace scene::hoverware
// NOLINTEND(misc-no-recursion)
