#include <gtest/gtest.h>

#include "proto/base/duration.h"
#include "proto/base/text.h"

namespace trihit {
namespace {

using namespace std::chrono_literals;

TEST(Text, KeepsLettersAndEscapesWhatSteersATerminal) {
  EXPECT_EQ(Printable("tür\x1b[2J\n\xc0\x80\xc2\x9b"), R"(tür\x1b[2J\x0a\xc0\x80\xc2\x9b)");
  EXPECT_EQ(Printable("😀\xe2\x80\xa8é"), R"(😀\xe2\x80\xa8é)");
  EXPECT_EQ(TruncateUtf8("tür", 2), "t");
  EXPECT_EQ(Quoted(std::string(1000, 'a')), '"' + std::string(128, 'a') + "...\"");
}

TEST(Text, EscapesEachByteOfBrokenUtf8AndNothingAfterIt) {
  for (const auto& [broken, shown] : {std::pair<std::string, std::string>("\x80", R"(\x80)"),
                                      {"\xe2\x82", R"(\xe2\x82)"},
                                      {"\xe0\x80\xaf", R"(\xe0\x80\xaf)"},
                                      {"\xed\xa0\x80", R"(\xed\xa0\x80)"},
                                      {"\xf4\x90\x80\x80", R"(\xf4\x90\x80\x80)"},
                                      {"\xff", R"(\xff)"}}) {
    EXPECT_FALSE(IsValidUtf8(broken)) << shown;
    EXPECT_EQ(Printable("é" + broken), "é" + shown);
    EXPECT_EQ(Printable(broken + "é"), shown + "é");
  }
  EXPECT_TRUE(IsValidUtf8("\uD7FF\uE000\uFFFF\U0010FFFF"));
}

TEST(Durations, AreReadInAnyUnitAndLetterCase) {
  EXPECT_EQ(*ParseDuration("250us"), 250us);
  EXPECT_EQ(*ParseDuration("250 µs"), 250us);
  EXPECT_EQ(*ParseDuration("16.6ms"), 16600us);
  EXPECT_EQ(*ParseDuration("250\tMS "), 250ms);
  EXPECT_EQ(*ParseDuration("1e3ns"), 1us);
  EXPECT_EQ(*ParseDuration(".5S"), 500ms);
  EXPECT_EQ(*ParseDuration("1m30s"), 90s);
  EXPECT_EQ(*ParseDuration("2min"), 2min);
  EXPECT_EQ(*ParseDuration("168h"), 168h);
  EXPECT_EQ(*ParseDuration("0"), 0s);
}

TEST(Durations, AreRefusedWithoutAUnitOrOutOfRange) {
  for (const char* text : {"", "10", "s", "-1s", "1,5s", "nans", "infs", "169h", "1s5", "2 days"}) {
    EXPECT_FALSE(ParseDuration(text).ok()) << text;
  }
  EXPECT_EQ(ParseDuration("2 Days").status().message(),
            R"("2 Days" is not a duration such as 500us, 2ms, 1.5s or 10m)");
}

}  // namespace
}  // namespace trihit
