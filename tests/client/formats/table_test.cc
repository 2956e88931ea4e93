#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "client/formats/table/reader.h"
#include "tests/support/processes/temp_dir.h"

namespace trihit::formats {
namespace {

using ::testing::HasSubstr;

// Each row as "1 2 3 name=value;", then any error. Bytes arrive singly, as from a slow pipe.
std::string Rows(std::string_view text, const RowShape& shape = {},
                 std::string* warnings = nullptr) {
  Input input([text](std::span<char> into) mutable -> StatusOr<size_t> {
    const size_t count = text.copy(into.data(), 1);
    text.remove_prefix(count);
    return count;
  });
  TableReader table(input, shape, [&](std::string_view warning) {
    if (warnings != nullptr) *warnings += warning;
  });
  std::string rows;
  while (true) {
    const StatusOr<bool> more = table.Next();
    if (!more.ok() || !*more) return rows + more.status().message();
    rows += fmt::format("{}", fmt::join(table.coordinates(), " "));
    for (size_t i = 0; i < table.extra_count(); ++i) {
      rows += fmt::format(" {}={}", table.ExtraNames()[i], table.Extra(i));
    }
    rows += ';';
  }
}

std::string Utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(PointTables, OrdinaryFormsGiveTheSameRows) {
  for (const char* text : {
           "1.5,-2,3\n4,5,6\n",
           "1.5, -2, 3\r\n4 , 5 , 6",
           "1,5;-2;3\r4;5;6\r",
           "1,5 -2 3\n  4   5\t6\n",
           "1.5\t-2\t3\t\n\t\t\n4\t5\t6\t\n",
           "\"1,5\",\"-2\",\"3\"\n4,5,6\n",
           "(1.5, -2, 3)\n[4, 5, 6]\n",
           "1.5 -2 3\n4,5,6\n",
           "+15e-1,−2,3.\n4,5,6\n",
           "\xEF\xBB\xBFX,Y,Z\n1.5,-2,3\n\n,,\n4,5,6\n\x1A",
           "z y x\n3 -2 1.5\n6 5 4\n",
           "# z y x\n3,-2,1.5\n# a note\n6,5,4\n",
           "Position Y (m);Position X (m);Position Z (m)\n-2;1,5;3\n5;4;6\n",
           "sep=,\nLevel 3 run 2,,\n\nx,y,z\nm,m,m\n1.5,-2,3\nx,y,z\n4,5,6\n",
           "x y and z of the spawns\n1.5,-2,3\n4,5,6\n",
           "#X,Y,Z\n1.5,-2,3\n#7,8,9\n#run 2\n####\n4,5,6\n",
           "```csv\n1.5,-2,3\n4,5,6\n```\n",
           "east,north,up\n1.5,-2,3\n4,5,6\n",
           ",x,y,z,\n,1.5,-2,3,\n,4,5,6,\n",
           "| x | y | z |\n|---|---|---|\n| 1.5 | -2 | 3 |\n| 4 | 5 | 6 |\n",
       }) {
    EXPECT_EQ(Rows(text), "1.5 -2 3;4 5 6;") << text;
  }
}

TEST(PointTables, VectorsAreReadAsProgramsPrintThem) {
  for (const char* form :
       {"X={0} Y={1} Z={2}", "(X={0},Y={1},Z={2})", "Z: {2}, X: {0}, Y: {1}",
        "{{X:{0} Y:{1} Z:{2}}}",
        "[2027.01.01-12.00.00:123][  7]LogTemp: Warning: X={0} Y={1} Z={2} P=0 Y=90 R=0",
        "P=0 Y=90 R=0 X={0} Y={1} Z={2}", "new Vector3({0}f, {1}f, {2}f),", "<{0}, {1}, {2}>",
        "Player 7 is at ({0}, {1}, {2})", "rotation (7, 8, 9) position ({0}, {1}, {2})",
        "- {{x: {0}, y: {1}, z: {2}}}", R"({{"id": 7, "z": {2}, "y": {1}, "x": {0}}},)",
        "pos_z={2} pos_x={0} pos_y={1}", "7,\"({0}, {1}, {2})\""}) {
    std::string text;
    std::string expected;
    // The first lines may be held back as titles, so each count takes another path.
    for (int row = 1; row <= 4; ++row) {
      text += fmt::format(fmt::runtime(form), 1.5, -2, row) + "\n";
      expected += fmt::format("1.5 -2 {};", row);
      EXPECT_EQ(Rows(text), expected) << text;
    }
  }
  EXPECT_EQ(Rows("(1,5, -2,0, 3,0)\nX=4,5 Y=5 Z=6\n"), "1.5 -2 3;4.5 5 6;");
  EXPECT_EQ(Rows("z,y,x\n(3, 2, 1),\n"), "1 2 3;");
  EXPECT_EQ(Rows("Origin (7, 8, 9)\n1,2,3\n"), "1 2 3;");
  EXPECT_EQ(Rows("Origin (7, 8, 9)\nx,y,z\n"), "");
  EXPECT_EQ(Rows("tree (7 8 9),1,2,3\n"), "1 2 3 column_1=tree (7 8 9);");
  for (const char* text : {"1,2,3 4,5,6", "(1, 2, 3) -> (4, 5, 6)", "X=1 Y=2 Z=3 X=4 Y=5 Z=6",
                           "from (1, 2, 3) to (4, 5, 6)",
                           R"({"end": [4, 5, 6], "start": [1, 2, 3]})", "(1, 2, 3, 4, 5, 6),"}) {
    EXPECT_EQ(Rows(text, {.corners = 2}), "1 2 3 4 5 6;") << text;
  }
  EXPECT_THAT(Rows("Origin: (1, 2, 3), Dir: (0, 0, 1)", {.corners = 2}), HasSubstr("--columns"));
  for (const char* text :
       {"(1,2,3),(4,5,6),(7,8,9)", "x 1 y 2 z 3\nx 4 y 5 z 6", "X=1 Y=2", "(1, 2, 3)\nlost 4 5",
        "lat lon alt\n1 2 3", "North (Y),East (X),Up (Z)\n1,2,3"}) {
    EXPECT_THAT(Rows(text), HasSubstr("--columns")) << text;
  }
}

TEST(PointTables, AVectorIsNeverTakenForWhatItIsNot) {
  EXPECT_EQ(Rows("#1: X=1 Y=2 Z=3\n// (7,8,9)\n#2 (4,5,6)\n#(7,8,9)\n"), "1 2 3;4 5 6;");
  EXPECT_EQ(Rows("(0,90,0) pos (4,5,6)\n"), "4 5 6;");
  EXPECT_EQ(Rows("rotation,position\n\"(0,90,0)\",\"(4,5,6)\"\n"), "4 5 6;");
  EXPECT_EQ(Rows(R"({"rotation":{"x":0,"y":90,"z":0},"px":1,"py":2,"pz":3})"), "1 2 3;");
  EXPECT_THAT(Rows("pos (1,2,3) look (4,5,6)\npos null look (7,8,9)\n"),
              HasSubstr("1 2 3;line 2: earlier rows have 2"));
  for (const char* text :
       {R"({"position":[1,2,3,1],"scale":[1,1,1]})", "7,1,2,3,\"(0,90,0)\"", "(1,2,3) and (4,5,6)"})
    EXPECT_THAT(Rows(text), HasSubstr("--columns")) << text;
  for (const char* text : {"End pos: (4,5,6) Start pos: (1,2,3)",
                           "end,start\n\"(4,5,6)\",\"(1,2,3)\"", "(1,2,3) to (4,5,6)"})
    EXPECT_EQ(Rows(text, {.corners = 2}), "1 2 3 4 5 6;") << text;
  EXPECT_THAT(Rows("origin vector: (1,2,3) direction vector: (0,0,1)", {.corners = 2}),
              HasSubstr("--columns"));
  std::string warnings;
  Rows("# northing,easting,elev\n2,1,3\n# x,z,y\n4,6,5\n", {}, &warnings);
  EXPECT_THAT(warnings, HasSubstr("line 1 is a comment, but the header has its axes out of order"));
  EXPECT_THAT(warnings, HasSubstr("line 3 names other columns"));
}

TEST(PointTables, ColumnsCanAlwaysBeChosen) {
  EXPECT_EQ(Rows("7,1,2,3\n", {.columns = {"2", "4", "3"}}), "1 3 2 column_1=7;");
  EXPECT_EQ(Rows("x y z\n1 2 3\n", {.columns = {"3", "2", "1"}}), "3 2 1;");
  EXPECT_EQ(Rows("Id;North;East;H\n7;2;1;3\n", {.columns = {"east", "north", "h"}}), "1 2 3 Id=7;");
  EXPECT_EQ(Rows("(1,2,3) (4,5,6)\n", {.columns = {"x2", "y2", "z2"}}), "4 5 6;");
  EXPECT_EQ(Rows("(1,2,3) (4,5,6)\n", {.columns = {"4", "5", "6"}}), "4 5 6;");
  EXPECT_EQ(Rows("b=2 a=1 c=3\n", {.columns = {"a", "b", "c"}}), "1 2 3;");
  EXPECT_THAT(Rows("x,y,z\n1,2,3\n", {.columns = {"x", "y", "w"}}),
              HasSubstr("0 columns are named \"w\""));
  EXPECT_THAT(Rows("1,2,3\n", {.columns = {"1", "2", "4"}}),
              HasSubstr("line 1: this row has no numbers in"));
  EXPECT_THAT(Rows("1,2,3\n", {.columns = {"1", "2"}}), HasSubstr("--columns gives 2"));
}

TEST(PointTables, TheHardSamplesSurviveOtherEncodingsEndingsAndDelimiters) {
  const std::string folder = TRIHIT_SOURCE_DIR "/tests/data/hard-files/";
  const auto samples = nlohmann::json::parse(testing::ReadFile(folder + "expected.json"));
  for (const auto& [name, expected] : samples["tables"].items()) {
    const RowShape shape = {.corners = expected["rows"][0].size() / 3};
    const std::string text = testing::ReadFile(std::filesystem::path(folder) / "tables" / name);
    const std::string rows = Rows(text, shape);
    for (const char* delimiter : {",", ";", "\t"}) {
      for (const char* ending : {"\n", "\r\n", "\r"}) {
        std::string copy;
        for (const char c : text)
          copy += c == ',' ? delimiter : c == '\n' ? ending : std::string(1, c);
        for (const std::string& bytes : {copy, "\xEF\xBB\xBF" + copy,
                                         Utf16(std::u16string(copy.begin(), copy.end()), false)}) {
          const std::string read = Rows(bytes, shape);
          EXPECT_TRUE(read == rows || (delimiter[0] != ',' && read.starts_with("line ")))
              << copy << read;
        }
      }
    }
  }
}

TEST(PointTables, ExtraColumnsAreCarriedInUtf8) {
  EXPECT_EQ(Rows("id,z,note,x,y\n007,3,\"a, \"\"b\"\"\nc\",1,2\n#8,6,Caf\xE9,4,5\n"),
            "1 2 3 id=007 note=a, \"b\"\nc;4 5 6 id=#8 note=Café;");
  EXPECT_EQ(Rows("big tree,1,2,3\n"), "1 2 3 column_1=big tree;");
  EXPECT_EQ(Rows(",x,y,z,note\n0,1,2,3\n"), "1 2 3 column_1=0 note=;");
  EXPECT_EQ(Rows("rotX,rotY,rotZ,posX,posY,posZ\n7,8,9,1,2,3\n"), "1 2 3 rotX=7 rotY=8 rotZ=9;");
  for (const bool big_endian : {false, true}) {
    for (const std::u16string mark : {u"\uFEFF", u""}) {
      EXPECT_EQ(Rows(Utf16(mark + u"x\ty\tz\tname\r\n1\t2\t3\té😀\r\n", big_endian)),
                "1 2 3 name=é😀;");
    }
  }
}

TEST(PointTables, ThousandsAreReadOnlyWhereTheyAreCertain) {
  EXPECT_EQ(Rows("1.234,5;1 000,25;1,250\n"), "1234.5 1000.25 1.25;");
  EXPECT_EQ(Rows("\"1,234.5\",\"1,000,000\",0.5\n"), "1234.5 1000000 0.5;");
  for (const char* text :
       {"1.234;2,5;3\n", "1,234\t2.5\t3\n", "\"1,234\",2,3\n", "1,234 2 3\n0.5 1 1\n"}) {
    EXPECT_THAT(Rows(text), HasSubstr("234\" could be a fraction or thousands")) << text;
  }
}

TEST(PointTables, WhatIsAmbiguousOrBrokenIsRefusedWithItsLine) {
  for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"7,1,2,3\n", "line 1: a row needs 3 numbers (x,y,z), and this has 4; add a header"},
           {"1,2\n1,2,3\n", "line 1: a row needs 3 numbers (x,y,z), and this has 2"},
           {"1,two,three\n1,2,3\n", "line 1: a row needs 3 numbers"},
           {"x,y,z\n1,5,2,5,3,5\n", "line 2: the row has 6 cells"},
           {"x,y,z\n1,2,3\n4,,6\n", "1 2 3;line 3: column 2: a number is missing"},
           {"x,y,z\n1,2,3\n4,#N/A,6\n", "line 3: column 2: \"#N/A\" is not a number"},
           {"#DIV/0!,2,3\n4,5,6\n", "line 1: a row needs 3 numbers"},
           {"x,y,z\n#REF!,2,3\n", "line 2: column 1: \"#REF!\" is not a number"},
           {"1;2;3\n#NV;#NV;#NV\n", "line 2: column 1: \"#NV\" is not a number"},
           {"id,x,y,z\n#7,1,2,3\n#8,4,,6\n", "line 3: column 3: a number is missing"},
           {"x,y,z,note\n1,2,3,\"open\n4,5,6,b\n", "the quote that opens on line 2 is not closed"},
           {"id x y z\n7 1 2 3\n4 5 6\n", "line 3: the row has 3 cells"},
           {"y,x,height\n1,2,3\n", "the header lacks a coordinate"},
           {"x,y,z,X\n1,2,3,4\n", "the header names x twice"},
           {"ax,ay,az,bx,by,bz\n1,2,3,4,5,6\n", "leaves open which columns are meant"},
           {"1;2;3\n4,5,6\n", "line 2: "},
           {"no points here\n", "no line is a row of 3 numbers"},
       }) {
    EXPECT_THAT(Rows(text), HasSubstr(message)) << text;
  }
}

TEST(PointTables, NoLineIsDroppedInSilence) {
  for (const char* text :
       {"id,x,y,z\nGate,n/a,n/a,n/a\nHall,0,1,0\n", "id,x,y,z\nGate,,,\nHall,0,1,0\n"}) {
    EXPECT_TRUE(Rows(text).starts_with("line 2")) << Rows(text);
  }
  std::string warnings;
  EXPECT_EQ(Rows("Spawns\nx,y,z,\nm,m,m,\nnan,2,3,\n4,5,6,check\n", {}, &warnings),
            "nan 2 3;4 5 6;");
  EXPECT_THAT(warnings, HasSubstr("line 1 is skipped as a title"));
  EXPECT_THAT(warnings, HasSubstr("line 3 is skipped"));
  EXPECT_THAT(warnings, HasSubstr("line 5: column 4 has no name"));
}

TEST(PointTables, FlatPointsTakeTheLevelAxes) {
  const RowShape y_up = {.axes = {"xz", "xy"}};
  EXPECT_EQ(Rows("x,y,z\n1,2,3\n", y_up), "1 3 y=2;");
  EXPECT_EQ(Rows("y,x\n2,1\n", y_up), "1 2;");
  EXPECT_EQ(Rows("1,5 2,5\n", y_up), "1.5 2.5;");
  EXPECT_THAT(Rows("1,5;2,5;3,5\n", y_up), HasSubstr("this has 3; add a header"));
  EXPECT_THAT(Rows("1,5,2,5\n", y_up), HasSubstr("this has 4"));
}

TEST(PointTables, SegmentsRunFromStartToEnd) {
  const RowShape segments = {.corners = 2};
  for (const char* header : {"end_x,end_y,end_z,start_x,start_y,start_z", "x2,y2,z2,x1,y1,z1",
                             "To X,To Y,To Z,From X,From Y,From Z", "bx,by,bz,ax,ay,az"}) {
    EXPECT_EQ(Rows(std::string(header) + "\n4,5,6,1,2,3\n", segments), "1 2 3 4 5 6;") << header;
  }
  EXPECT_THAT(Rows("x,y,z,dx,dy,dz\n1,2,3,0,0,1\n", segments), HasSubstr("leaves open"));
}

TEST(PointTables, ARowIsReturnedWithoutReadingPastIt) {
  for (const std::string_view text : {"1,2,3\n", "x,y,z\r1,2,3\r"}) {
    int reads = 0;
    Input input([&](std::span<char> into) -> StatusOr<size_t> {
      return ++reads == 1 ? text.copy(into.data(), into.size()) : 0;
    });
    EXPECT_TRUE(*TableReader(input, {}, {}).Next());
    EXPECT_EQ(reads, 1);
  }
}

}  // namespace
}  // namespace trihit::formats
