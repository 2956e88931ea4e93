#include "client/cli/commands/names.h"

#include <fmt/format.h>

#include <utility>

#include "client/formats/text/encoding.h"
#include "client/formats/text/words.h"
#include "proto/model/contract_limits.h"

namespace trihit::cli {
namespace {

constexpr char32_t kFirstAccented = U'À';
constexpr std::string_view kUnaccented =
    "AAAAAA_CEEEEIIIIDNOOOOOxOUUUUY__aaaaaa_ceeeeiiiidnooooo_ouuuuy_y"
    "AaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGgGgGgHhHhIiIiIiIiIiIiJjKkkLlLlLlL"
    "lLlNnNnNn_NnOoOoOo__RrRrRrSsSsSsSsTtTtTtUuUuUuUuUuUuWwYyYZzZzZzs";
constexpr std::u32string_view kLigatures = U"ÆæŒœßÞþ";
constexpr std::string_view kLigatureLetters = "AEaeOEoessThth";

// This is FNV-1a. Stored meshes are named by it, so it cannot change.
uint32_t Hash(std::string_view text) {
  uint32_t hash = 2166136261;
  for (const char c : text) hash = (hash ^ static_cast<uint8_t>(c)) * 16777619;
  return hash;
}

// Takes the accents off letters, and writes "?" for any other character beyond ASCII.
std::string ToAscii(std::string_view text) {
  std::string ascii;
  for (const char32_t code : formats::CodePoints(text)) {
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

}  // namespace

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

}  // namespace trihit::cli
