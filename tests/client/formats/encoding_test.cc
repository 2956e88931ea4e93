// A mesh's version covers its group names, so these results can never change.

#include "client/formats/text/encoding.h"

#include <gtest/gtest.h>

#include "client/formats/text/line_reader.h"

namespace trihit::formats {
namespace {

struct UnitForm {
  size_t bytes;
  bool big_endian;

  std::string Write(const std::u32string& units) const {
    std::string file;
    for (const char32_t unit : units) {
      for (size_t i = 0; i < bytes; ++i)
        file += static_cast<char>(unit >> 8 * (big_endian ? bytes - 1 - i : i));
    }
    return file;
  }
};

constexpr std::array<UnitForm, 4> kUnitForms = {{{2, false}, {2, true}, {4, false}, {4, true}}};

// The lines, each followed by a bar, and then any error. The file arrives `step` bytes at a time.
std::string DecodedLines(std::string_view file, size_t step = SIZE_MAX) {
  Input input([&](std::span<char> into) -> StatusOr<size_t> {
    const size_t count = file.copy(into.data(), std::min(step, into.size()));
    file.remove_prefix(count);
    return count;
  });
  LineReader lines(input);
  std::string text;
  for (std::string_view line; lines.Next(line);) text += ToUtf8(line) + '|';
  return text + lines.status().message();
}

TEST(Encodings, WideTextIsReadWithOrWithoutAMarkHoweverItArrives) {
  constexpr char32_t kHigh = 0xD83D;
  constexpr char32_t kLow = 0xDE00;
  const std::vector<std::pair<std::u32string, std::string>> cases = {
      {U"v", "v|"},
      {U"o Tür 地图\r\n\uFFFE\uFFFF", "o Tür 地图|\uFFFE\uFFFF|"},
      {{'o', kHigh, kLow, 'x'}, "o😀x|"},
      {{'o', kHigh, 'x', kLow, 'y'}, "o\uFFFDx\uFFFDy|"},
      {{'o', kLow, kHigh, kHigh, kLow}, "o\uFFFD\uFFFD😀|"},
      {{'o', kHigh, '\n', 'x', kHigh}, "o\uFFFD|x\uFFFD|"}};
  for (const UnitForm form : kUnitForms) {
    for (const auto& [units, expected] : cases) {
      for (const size_t step : {1, 3, 1000}) {
        EXPECT_EQ(DecodedLines(form.Write(units), step), expected);
        EXPECT_EQ(DecodedLines(form.Write(U"\uFEFF" + units), step), expected);
      }
    }
  }
}

TEST(Encodings, Utf32HoldsEveryCodePointAndNoMore) {
  EXPECT_EQ(DecodedLines(UnitForm{4, true}.Write({'o', 0x10FFFF, 0x110000, 0xFFFFFFFF, 'x'})),
            "o\U0010FFFF\uFFFD\uFFFDx|");
}

TEST(Encodings, WideTextThatGrowsPastTheBufferLosesNothing) {
  std::string expected = "o";
  for (int i = 0; i < 100'000; ++i) expected += "地";
  const std::string file = UnitForm{2, false}.Write(U"o" + std::u32string(100'000, U'地'));
  EXPECT_TRUE(DecodedLines(file) == expected + '|');
}

TEST(Encodings, AFileThatEndsInsideAUnitIsRefused) {
  for (const UnitForm form : kUnitForms) {
    EXPECT_EQ(
        DecodedLines(form.Write(U"ab\ncd") + 'e'),
        "ab|the file is cut off inside a UTF-" + std::to_string(8 * form.bytes) + " character");
  }
}

TEST(Encodings, WhatIsNotUtf8IsWindows1252) {
  std::string bytes;
  for (int byte = 0x80; byte <= 0xA1; ++byte) bytes += static_cast<char>(byte);
  EXPECT_EQ(ToUtf8(bytes + '\xFF'),
            "€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008DŽ\u008F\u0090‘’“”•–—˜™š›œ\u009DžŸ\u00A0¡ÿ");
  EXPECT_EQ(ToUtf8("\x81"), "\u0081");
  EXPECT_EQ(DecodedLines("Tür\nT\xFCr\nTür \xFC"), "Tür|Tür|TÃ¼r ü|");
}

}  // namespace
}  // namespace trihit::formats
