// Between the library's hashed names and Unreal's, which ignore case.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_map>

#include <tracerline.hpp>

namespace tracerline::unreal {

// A packaged game spells an FName as whoever made it first did, so "head" may come back as "Head". The spelling that
// counts is the weapons file's.
class Names {
public:
    Names() { learn("default target"); }

    // Notes every key and string of a weapons file.
    void learn(std::string_view file) {
        constexpr std::string_view separators = " \t\r\n=.,[]{}#\"'";
        size_t start = 0;
        while (start < file.size()) {
            const char first = file[start];
            size_t end = start + 1;
            if (first == '#') {
                end = std::min(file.find('\n', start), file.size());
            } else if (first == '"' || first == '\'') {
                const size_t close = std::min(file.find(first, start + 1), file.size());
                add(file.substr(start + 1, close - start - 1));
                end = close + 1;
            } else if (separators.find(first) == std::string_view::npos) {
                end = std::min(file.find_first_of(separators, start), file.size());
                add(file.substr(start, end - start));
            }
            start = end;
        }
    }

    // The file's spelling of a name; one that is in no file is put in lower case.
    std::string spell(std::string_view text) {
        const std::string lowered = lower(text);
        if (spellings_.count(lowered) == 0) {
            add(lowered);
        }
        return spellings_[lowered];
    }

    uint32_t id(std::string_view text) { return name(spell(text)); }

    // Null if it is the hash of no name that has been seen.
    const char* text(uint32_t id) const {
        const auto found = texts_.find(id);
        return found == texts_.end() ? nullptr : found->second.c_str();
    }

private:
    static std::string lower(std::string_view text) {
        std::string lowered(text);
        for (char& letter : lowered) {
            if (letter >= 'A' && letter <= 'Z') {
                letter = static_cast<char>(letter - 'A' + 'a');
            }
        }
        return lowered;
    }

    void add(std::string_view word) {
        spellings_[lower(word)] = word;
        texts_[name(word)] = word;
    }

    std::unordered_map<std::string, std::string> spellings_;
    std::unordered_map<uint32_t, std::string> texts_;
};

} // namespace tracerline::unreal
