#include "tests/e2e/cli/cli_fixture.h"

namespace trihit::testing {
namespace {

using CliMeshes = CliTest;

TEST_F(CliMeshes, PutSaysWhatItUnderstood) {
  folder.Write("Höhle 2.obj", "v 0 0 0\nv 1,5 0 0\nv 0 2 0\nusemtl rock\nf 1 2 3\nf 1 1 2\n");
  const ProcessResult put = Shell("trihit put 'Höhle 2.obj' --scale 2 --group-by material");
  EXPECT_TRUE(Has(put.out, "Stored Hohle-2 on " + server.address() + R"(
  triangles  2 (1 of zero area, which are never hit)
  vertices   3
  bounds     x 0 to 3, y 0 to 4, z 0 to 0
  up axis    Z (the mesh is flat in z; --up changes it)
  groups     1: rock
)"));
  EXPECT_TRUE(Has(put.err, "commas as decimal marks"));
  EXPECT_TRUE(Has(Err(0, "trihit put $SOURCE/samples/keep.obj --up z"), "lies on its side"));
  EXPECT_TRUE(Has(Err(0, "trihit put square.obj --flip-winding"), "face down"));
}

TEST_F(CliMeshes, ABadFileLeavesTheStoredMesh) {
  const std::string before = Out("trihit put square.obj >/dev/null && trihit list");
  folder.Write("square.obj", "v 0 0 0\nv 1 0\n");
  EXPECT_TRUE(Has(Err(1, "trihit put square.obj"), "square.obj: line 2: "));
  EXPECT_EQ(Out("trihit list"), before);
}

TEST_F(CliMeshes, WhatGetWritesIsTheSameMeshWhenPutBack) {
  EXPECT_EQ(Out(R"(set -e
      trihit put $SOURCE/samples/keep.obj --scale 0.3 --up z >/dev/null
      for copy in a.obj b.trimesh; do trihit get keep -o $copy; trihit put $copy; done >/dev/null
      trihit list --format csv | cut -d, -f2 | uniq -c | awk '{ print $1 }')"),
            "1\n3\n");
  EXPECT_TRUE(Has(Err(1, "trihit get a"), "\"a.obj\" exists"));
}

TEST_F(CliMeshes, BakeWritesWhatAServerServesAndGoesOnPastABadFile) {
  EXPECT_TRUE(Has(Err(1, "trihit bake absent.obj square.obj -o out/meshes"), "absent.obj"));
  const ServerProcess reader({"--data-dir", folder / "out/meshes", "--read-only"});
  EXPECT_EQ(Out("trihit info square --server " + reader.address()),
            Out("trihit put square.obj >/dev/null && trihit info square"));
  EXPECT_TRUE(Has(Err(2, "trihit bake square.obj old/square.glb -o out"), "would both be"));
}

TEST_F(CliMeshes, AMistypedNameGetsASuggestion) {
  EXPECT_TRUE(Has(Err(1, "trihit info square"), "upload one with `trihit put FILE`"));
  Out("trihit put square.obj");
  EXPECT_TRUE(Has(Err(1, "trihit rm sqaure"), "did you mean \"square\"?"));
  EXPECT_TRUE(Has(Err(1, "trihit locate square 0,0 --only-group naer"), "did you mean \"near\"?"));
  EXPECT_TRUE(Has(Err(0, "trihit locate square 0,0 --skip-group Far"), "did you mean \"far\"?"));
  EXPECT_TRUE(Has(Err(2, "trihit lsit"), "did you mean \"list\"?"));
}

TEST_F(CliMeshes, EveryCommandWritesJsonAndCsv) {
  folder.Write("check.py", R"(import csv, json, sys
table = list(csv.DictReader(open("out.csv"), strict=True))
value = json.load(open("out.json"))
record = value[0] if isinstance(value, list) else value
assert None not in table[0] and None not in table[0].values(), table
assert str(record[sys.argv[1]]) == table[0][sys.argv[1]] == sys.argv[2], (record, table)
)");
  Out(R"(set -e
      check() {
        trihit "${@:3}" --format csv >out.csv
        [[ $3 != rm ]] || trihit put square.obj
        trihit "${@:3}" --format json >out.json
        python3 -S check.py "$1" "$2"
      }
      check triangles 2 put square.obj
      check group_count 2 bake square.obj -o out
      check up_axis Y list
      check vertices 4 info square
      check file a.obj get square -o a.obj
      check hits 1 plot square -o a.png --kind locate 0,0
      check result invalid nearest square nan,0,0 --details
      check meshes 1 status
      check server $TRIHIT_SERVER health
      check name square rm square)");
}

TEST_F(CliMeshes, PlotWritesPngAndSvg) {
  folder.Write("named.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\no <b>é&\nf 1 2 3\n");
  Out("trihit put named.obj");
  EXPECT_TRUE(
      Has(Out("trihit plot named -o map.PNG --size 200 --kind locate", "0.1,0.1\n1,1\nnan,0\n"),
          ": 1 hit, 1 missed, 1 invalid"));
  EXPECT_TRUE(ReadFile(folder / "map.PNG").starts_with("\x89PNG"));
  Out(R"(trihit plot named -o map.svg --size 200 --shade group && python3 -S -c '
import base64, xml.etree.ElementTree as xml
svg = xml.parse("map.svg")
assert "<b>\xe9&" in [label.text for label in svg.findall("{*}text")]
link = svg.find("{*}image").get("{http://www.w3.org/1999/xlink}href")
assert base64.b64decode(link.split(",")[1], validate=True)[-8:-4] == b"IEND"')");
  EXPECT_TRUE(
      Has(Err(0, "trihit plot named -o a.png --size 200 --below -1"), "no triangle is in view"));
  EXPECT_TRUE(Has(Err(2, "trihit plot named -o a.png 0,0"), "--kind"));
  EXPECT_TRUE(Has(Err(2, "trihit plot named -o a.jpg"), "must end in .png or .svg"));
}

TEST_F(CliMeshes, PlotDrawsWhatAServerSaysOfSweepsAndMoves) {
  Out("trihit put square.obj");
  const std::string plot = "trihit plot square -o map.svg --size 200 --region 0,0,1,1 --kind ";
  // The sphere comes down by twice its gap to the floor, so it stops halfway, at x = 0.5.
  EXPECT_TRUE(Has(Out(plot + "sweep --radius 0.25 0,1.5,0.25 1,1,0.25"), ": 1 hit, 0 missed"));
  EXPECT_TRUE(Has(ReadFile(folder / "map.svg"), R"(rx="50.00" transform="translate(100.0 50.0))"));

  EXPECT_TRUE(Has(Out(plot + "move --radius 0.25 --height 0.5 --step-up 0",
                      "0.5,2,0.5,0.5,0,0.5\n0.5,0.3,0.5,0.5,3,0.5\nnan,0,0,0,0,0\n"),
                  ": 1 standing, 1 airborne, 1 invalid"));
  EXPECT_TRUE(Has(ReadFile(folder / "map.svg"), ">1 ceiling<"));
  Out(R"(python3 -S -c 'import xml.etree.ElementTree as xml; xml.parse("map.svg")')");
}

TEST_F(CliMeshes, TheExamplesInTheHelpWork) {
  EXPECT_EQ(Out(R"(set -e
      mkdir levels; cp $SOURCE/tests/data/mesh-files/glb_plain.glb level.glb; cp level.glb levels
      echo 0,1,0 >spawns.csv
      example() { trihit $1 --help | tail -n 1 | grep "^  trihit $1 "; }
      try() { for name; do line=$(example $name); $line >/dev/null; done; }
      try put bake list rm
      for mesh in keep keep-triggers; do trihit put $SOURCE/samples/$mesh.obj >/dev/null; done
      try info get locate thick nearest ground raycast inside plot
      trihit --version | grep -c '^trihit [0-9]')"),
            "1\n");
}

TEST_F(CliMeshes, BashCompletesCommandsFlagsValuesAndMeshes) {
  EXPECT_EQ(Out(R"(trihit put square.obj >/dev/null
      source $SOURCE/client/cli/completion.bash
      try() { COMP_WORDS=(trihit "$@") COMP_CWORD=$# COMP_LINE="trihit $*"; _trihit; echo "${COMPREPLY[*]}"; }
      try ra; try thick s; try thick square --half; try list --format j; try put squ)"),
            "raycast\nsquare\n--half-thickness\njson\n\n");
}

}  // namespace
}  // namespace trihit::testing
