#include "tests/e2e/cli/cli_fixture.h"

namespace trihit::testing {
namespace {

// The square at y = 1, a crate on top of it, and a second square at y = 5.
class CliScenes : public CliTest {
 protected:
  CliScenes() {
    Out("trihit put square.obj && trihit put $SOURCE/samples/crate.obj");
    folder.Write("scene.json", R"({"placements": [
        {"mesh": "square", "instances": [{}, {"position": [0, 4, 0]}]},
        {"mesh": "keep-out", "instances": []},
        {"mesh": "crate", "instances": [{"position": [0.5, 2, 0.5]}]}]})");
    Out("trihit put square.obj --name keep-out --group-by none");
  }

  std::string Refusal(const std::string& placements, const std::string& flags = "") const {
    folder.Write("bad.json", R"({"placements": [)" + placements + "]}");
    const ProcessResult result =
        Shell("trihit nearest --scene bad.json 0,0,0 --format csv " + flags);
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.out, "");
    return result.err;
  }
};

TEST_F(CliScenes, ARowNamesTheInstanceItsMeshAndThatMeshsGroup) {
  const std::string ask =
      "trihit ground --step-up 0 --scene scene.json .75,9,.125 .75,4,.125 -1,9,0 nan,0,0";
  EXPECT_EQ(Out(ask + " --format csv --details=groups | cut -d, -f4,6-"),
            "result,instance,mesh,height,group\nhit,1,square,5,near\nhit,2,crate,3,crate\n"
            "miss,,,,\ninvalid,,,,\n");
  EXPECT_EQ(
      Out(ask + " --format csv --skip-instance 1 --skip-instance 2 | cut -d, -f6-8 | sed -n 2p"),
      "0,square,1\n");
  EXPECT_TRUE(Has(Out("echo .5,2.5,.5 | trihit inside --scene scene.json --format json"),
                  R"("instance": 2, "mesh": "crate", "group": "crate"})"));
}

TEST_F(CliScenes, EachHitGetsARowAndAnyOtherPointGetsOne) {
  const std::string points = "id,x,y,z\na,.75,9,.125\nb,-1,9,0\nc,nan,0,0\nd,.75,1,.25\n";
  const std::string ask = "trihit ground --step-up 0 --scene scene.json --max-slope 45 ";
  EXPECT_EQ(Out(ask + "--max-hits 4 --format csv | cut -d, -f1,5,6,8,10", points),
            "id,rank,result,instance,height\na,1,hit,1,5\na,2,hit,2,3\na,3,hit,0,1\nb,1,miss,,\n"
            "c,1,invalid,,\nd,1,hit,0,1\n");
  EXPECT_EQ(Out(ask + "--max-hits 2 | wc -l", points), "6\n");
  EXPECT_EQ(Out(ask + "--max-hits 2 --format json | grep -c rank", points), "5\n");
  EXPECT_EQ(
      Out("trihit locate square .5,.5 --algorithm all --max-hits 3 --format csv | cut -d, -f3-6"),
      "rank,result,triangle,exact\n1,hit,0,0\n2,hit,1,1\n");
  // These take several batches.
  EXPECT_EQ(Out("printf '.75,9,.125\\n%.0s' {1..600} > many.csv; " + ask +
                "--max-hits 256 --points many.csv --format csv | wc -l"),
            "1801\n");
}

TEST_F(CliScenes, GroupsAreNamedAsInTheVersionThatAnswered) {
  const ProcessResult result = Shell(R"(
      coproc trihit nearest --scene scene.json --format csv --details=groups
      ask() { echo .5,3.25,.25 >&${COPROC[1]}; }
      show() { read -r row <&${COPROC[0]} && echo "$row"; }
      ask; show; show
      sed 's/^o crate/o box/' $SOURCE/samples/crate.obj > crate.obj && trihit put crate.obj
      ask; show)");
  EXPECT_TRUE(Has(result.out, ",2,crate,0.25,crate\n"));
  EXPECT_TRUE(Has(result.out, ",2,crate,0.25,box\n"));
  EXPECT_TRUE(Has(result.err, "of mesh \"crate\""));
}

TEST_F(CliScenes, AFaultIsNamedBeforeAnyOutput) {
  EXPECT_TRUE(Has(Refusal(R"({"mesh": "square"}, {"mesh": "crat"})"),
                  R"(bad.json: placements[1]: there is no mesh "crat"; did you mean "crate"?)"));
  EXPECT_TRUE(Has(Refusal(R"({"mesh": "crate"},)"), "bad.json: line 1: JSON allows no comma"));
  EXPECT_TRUE(
      Has(Refusal(R"({"mesh": "crate", "instances": [{"matrix": [-1,0,0,0, 0,1,0,0, 0,0,1,0]}]})"),
          "--mirror"));
  EXPECT_TRUE(Has(Refusal(R"({"mesh": "crate"})", "--skip-instance 1"), "has 1 instance,"));
  EXPECT_TRUE(
      Has(Refusal(R"({"mesh": "crate"})", "--only-group crates"), "did you mean \"crate\"?"));
  Out("trihit put square.obj --up z");
  EXPECT_TRUE(Has(Refusal(R"({"mesh": "crate"}, {"mesh": "square"})"), "--up"));
}

TEST_F(CliScenes, FlagsThatDoNotGoTogetherAreWrongUsage) {
  for (const auto& [command, message] : std::vector<std::pair<std::string, std::string>>{
           {"nearest square --scene scene.json 0,0,0", "leave out \"square\""},
           {"nearest --scene scene.json 0 0 0", "write X,Y,Z with no spaces"},
           {"nearest", "MESH is required"},
           {"nearest square 0,0,0 --skip-instance 0", "requires --scene"},
           {"nearest square 0,0,0 --max-hits 257", "from 1 to 256"},
           {"raycast square 0,0,0,1,1,1 --any-hit --max-hits 2", "stops at one hit"},
           {"move square 0,0,0,1,1,1 --radius 1 --height 2 --step-up 0 --max-hits 2", "one end"},
           {"plot square -o map.png --max-hits 2", "needs a --kind"}}) {
    EXPECT_TRUE(Has(Err(2, "trihit " + command), message));
  }
}

TEST_F(CliScenes, APlotDrawsTheInstancesThatAreSeenAndMarksEachHit) {
  const std::string plot = "trihit plot --scene scene.json -o map.svg --shade group --size 200 ";
  EXPECT_TRUE(Has(Out(plot + "--kind ground --step-up 0 --max-hits 8 .75,9,.125 -1,9,0"),
                  "4 hit, 1 missed, 0 invalid"));
  EXPECT_TRUE(Has(Out("cat map.svg"), "scene.json: 16 triangles"));
  EXPECT_EQ(Out("grep -o '>\\(near\\|crate\\)<' map.svg"), ">near<\n");
  Out(plot + "--skip-instance 1");
  EXPECT_EQ(Out("grep -o '>\\(near\\|crate\\)<' map.svg"), ">crate<\n");
  EXPECT_TRUE(
      Has(Err(1, plot + "--skip-instance 0 --skip-instance 1 --skip-instance 2"), "no instance"));
}

TEST_F(CliScenes, AMirroredCopyFacesOutwardAndHasANameOfItsOwn) {
  const auto nearest = [&](const std::string& axis) {
    return Out("trihit put square.obj --mirror " + axis +
               " > /dev/null && trihit nearest square-mirror-" + axis +
               " 0,0,0 --details=normals --format csv | tail -1 | cut -d, -f8 && trihit info " +
               "square-mirror-" + axis + " | grep bounds | tr -s ' '");
  };
  EXPECT_EQ(nearest("x"), "1\n bounds x -1 to 0, y 1 to 1, z 0 to 1\n");
  EXPECT_EQ(nearest("y"), "-1\n bounds x 0 to 1, y -1 to -1, z 0 to 1\n");
  EXPECT_EQ(nearest("z"), "1\n bounds x 0 to 1, y 1 to 1, z -1 to 0\n");
  // Mirroring twice gives the same bits, and so the same version.
  Out("trihit bake square.obj --mirror x -o . && trihit put square-mirror-x.trimesh --mirror x "
      "--name again");
  const auto version = [&](const std::string& name) {
    return Out("trihit info " + name + " | grep version");
  };
  EXPECT_EQ(version("again"), version("square"));
}

}  // namespace
}  // namespace trihit::testing
