#include "client/cli/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "client/formats/encoding.h"
#include "client/formats/words.h"
#include "proto/model/contract_limits.h"
#include "proto/model/text.h"

namespace trihit {
namespace {

constexpr size_t kMaxListed = 8;

constexpr char32_t kFirstAccented = U'À';
constexpr std::string_view kUnaccented =
    "AAAAAA_CEEEEIIIIDNOOOOOxOUUUUY__aaaaaa_ceeeeiiiidnooooo_ouuuuy_y"
    "AaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGgGgGgHhHhIiIiIiIiIiIiJjKkkLlLlLlL"
    "lLlNnNnNn_NnOoOoOo__RrRrRrSsSsSsSsTtTtTtUuUuUuUuUuUuWwYyYZzZzZzs";
constexpr std::u32string_view kLigatures = U"ÆæŒœßÞþ";
constexpr std::string_view kLigatureLetters = "AEaeOEoessThth";

// FNV-1a. Meshes are named by it, so it cannot change.
uint32_t Hash(std::string_view text) {
  uint32_t hash = 2166136261;
  for (const char c : text) hash = (hash ^ static_cast<uint8_t>(c)) * 16777619;
  return hash;
}

// Letters to add, drop, change or swap with a neighbour.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  for (size_t i = 1; i <= a.size(); ++i) {
    const std::vector<size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1] ? 1 : 0)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string ToAscii(std::string_view text) {
  std::string ascii;
  for (const char32_t code : CodePoints(text)) {
    if (code < 0x80) {
      ascii += static_cast<char>(code);
    } else if (const size_t at = kLigatures.find(code); at != std::u32string_view::npos) {
      ascii += kLigatureLetters.substr(2 * at, 2);
    } else if (code - kFirstAccented < kUnaccented.size()) {
      ascii += kUnaccented[code - kFirstAccented];
    } else if (code < 0x300 || code >= 0x370) {  // macOS stores accents apart, in this range.
      ascii += '?';
    }
  }
  return ascii;
}

std::string MeshNameFor(const std::filesystem::path& file) {
  const std::string stem = file.stem().string();
  const std::string ascii = ToAscii(stem);
  std::string name;
  bool after_gap = false;
  for (const char c : ascii) {
    const bool is_mark = c == '.' || c == '_' || c == '-';
    if (!IsLetter(c) && !IsDigit(c) && (!is_mark || name.empty())) {
      after_gap = !name.empty();
      continue;
    }
    if (std::exchange(after_gap, false) && !is_mark && name.back() != '-') name += '-';
    name += c;
  }
  if (!name.empty() && name.size() <= kMaxNameBytes && ascii.find('?') == std::string::npos)
    return name;
  const std::string suffix = fmt::format("-{:08x}", Hash(stem));
  return (name.empty() ? "mesh" : name.substr(0, kMaxNameBytes - suffix.size())) + suffix;
}

std::string Suggest(std::string_view typed, std::span<const std::string> known,
                    std::string_view things) {
  const std::string wanted = ToLower(typed.substr(0, kMaxNameBytes));
  const size_t too_far = 2 + wanted.size() / 4;
  const std::string* best = nullptr;
  size_t best_distance = too_far + 1;
  for (const std::string& name : known) {
    const std::string lower = ToLower(name);
    const bool overlaps =
        std::min(lower.size(), wanted.size()) >= 3 &&
        (lower.find(wanted) != std::string::npos || wanted.find(lower) != std::string::npos);
    size_t distance = EditDistance(wanted, lower);
    if (distance >= too_far) distance = overlaps ? too_far : SIZE_MAX;
    if (distance >= best_distance) continue;
    best = &name;
    best_distance = distance;
  }
  if (best != nullptr) return fmt::format("; did you mean {}?", Quoted(*best));
  if (known.empty()) return "";
  std::vector<std::string> listed;
  for (const std::string& name : known.first(std::min(known.size(), kMaxListed))) {
    listed.push_back(Quoted(name));
  }
  const size_t more = known.size() - listed.size();
  return fmt::format("; the {} are {}{}", things, fmt::join(listed, ", "),
                     more == 0 ? "" : fmt::format(" and {} more", more));
}

}  // namespace trihit
