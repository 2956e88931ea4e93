#include "tests/e2e/cli/cli_fixture.h"

namespace trihit::testing {
namespace {

class CliQueries : public CliTest {
 protected:
  CliQueries() { Out("trihit put square.obj"); }
};

TEST_F(CliQueries, AHitAMissAndAnInvalidPointLookDifferent) {
  const std::string ask = "trihit thick square --half-thickness 0.5 0.5,1.25,0.1 -1,1,0 2e9,0,0";
  EXPECT_EQ(Out(ask), R"(    x     y    z  result   triangle  distance  group
  0.5  1.25  0.1  hit             0      0.25  near
   -1     1    0  miss            -         -  -
2e+09     0    0  invalid         -         -  -
)");
  EXPECT_EQ(Out(ask + " --format csv"), R"(x,y,z,result,triangle,distance
0.5,1.25,0.1,hit,0,0.25
-1,1,0,miss,-1,
2e+09,0,0,invalid,-2,
)");
}

TEST_F(CliQueries, EachKindTakesItsFlags) {
  const auto rows = [&](const std::string& ask) {
    return Out("trihit " + ask + " --format csv | tail -n +2");
  };
  EXPECT_EQ(rows("locate square .25,.5 -.5,0 --details=groups"),
            "0.25,0.5,hit,1,far\n-0.5,0,miss,-1,\n");
  EXPECT_EQ(rows("nearest square 3,1,0 9,1,0 --max-distance 2 --details"),
            "3,1,0,hit,0,2,near,1,1,0,0,1,0,0,0,1\n9,1,0,miss,-1,,,,,,,,,,,\n");
  EXPECT_EQ(rows("ground square 0,0.5,1 0,0,1 0,9,1 --step-up 0.5 --max-drop 2"),
            "0,0.5,1,hit,1,1\n0,0,1,miss,-1,\n0,9,1,miss,-1,\n");
  EXPECT_EQ(rows("raycast square 0,3,0 0,0,0 --skip-group near"), "0,3,0,0,0,0,hit,1,2\n");
  EXPECT_EQ(rows("raycast square --only-group near 0,3,1,0,0,1"), "0,3,1,0,0,1,miss,-1,\n");
  Out("trihit put $SOURCE/samples/keep-triggers.obj && trihit put square.obj --flip-winding");
  EXPECT_EQ(rows("inside keep-triggers -12,1,-1"), "-12,1,-1,hit,0,doorstep\n");
  EXPECT_EQ(rows("ground square 0,2,0 --step-up 0 --max-slope 45"), "0,2,0,miss,-1,\n");
}

TEST_F(CliQueries, ASweptShapeStopsWhereItTouches) {
  const std::string drop = "trihit sweep square 0.75,4,0.25 0.75,0,0.25 --radius 0.5 --format csv ";
  EXPECT_EQ(Out(drop + "--half-axis 0,-1,0 --details=contact-normals"),
            "start_x,start_y,start_z,end_x,end_y,end_z,result,triangle,distance,contact_normal_x,"
            "contact_normal_y,contact_normal_z\n0.75,4,0.25,0.75,0,0.25,hit,0,1.5,0,1,0\n");
  EXPECT_TRUE(Has(Out(drop), ",hit,0,2.5\n"));
}

TEST_F(CliQueries, AMoveShowsItsEndEvenInTheAirAndItsContactsByName) {
  const std::string move =
      "trihit move square --radius 0.25 --height 0.5 --step-up 0 --format csv ";
  EXPECT_EQ(
      Out(move + "9,9,9 8,8,8 nan,0,0 0,0,0"),
      R"(start_x,start_y,start_z,end_x,end_y,end_z,result,triangle,arrival_x,arrival_y,arrival_z,contacts
9,9,9,8,8,8,miss,-1,8,8,8,
nan,0,0,0,0,0,invalid,-2,,,,
)");
  EXPECT_TRUE(Has(Out(move + "0.5,0.3,0.5 0.5,3,0.5"), ",ceiling\n"));
  EXPECT_TRUE(Has(Out(move + "0.5,0.55,0.5 0.5,3,0.5"), ",ceiling+pushed\n"));
}

TEST_F(CliQueries, AMovesSlopeLimitDecidesWhereItStandsAndHidesNothing) {
  folder.Write("ramp.obj", "v -9 -5 -9\nv -9 -5 9\nv 9 5 0\nf 1 2 3\n");
  const std::string drop =
      "trihit put ramp.obj && trihit move ramp 0,1,0 0,-1,0 --radius 0.25 --height 1 --step-up 0 "
      "--format csv --max-slope ";
  EXPECT_TRUE(Has(Out(drop + "35"), ",hit,0,0,"));
  EXPECT_TRUE(Has(Out(drop + "20"), ",miss,-1,-0."));
  EXPECT_TRUE(Has(Err(2, drop + "90"), "less than 90"));
}

TEST_F(CliQueries, AllFourAlgorithmsStandSideBySide) {
  Out("trihit put square.obj --flip-winding");
  EXPECT_EQ(Out("trihit locate square 0.5,0.25 0.5,0.5 --algorithm all --format csv"),
            R"(x,z,result,triangle,exact,barycentric,dot-product,parametric,agree
0.5,0.25,hit,0,0,0,0,0,true
0.5,0.5,hit,0,0,0,-1,0,false
)");
}

TEST_F(CliQueries, WrongUsageSaysWhatWouldWork) {
  EXPECT_TRUE(Has(Err(2, "trihit thick square 0,0,0"), "needs --half-thickness"));
  EXPECT_TRUE(Has(Err(2, "trihit move square --radius 1"), "move needs --height"));
  EXPECT_TRUE(Has(Err(2, "trihit nearest square 1 2 3"), "write X,Y,Z with no spaces"));
  EXPECT_TRUE(Has(Err(2, "trihit locate square 1,2,3"), "X,Z for a Y-up one"));
  EXPECT_TRUE(Has(Err(2, "trihit raycast square 1,2,3"), "is not a segment"));
  EXPECT_TRUE(Has(Err(2, "trihit nearest square --points ''"), "the name is empty"));
  EXPECT_TRUE(Has(Err(2, "trihit"), "name a command"));
}

TEST_F(CliQueries, ASpreadsheetsColumnsAreCarriedThroughAsText) {
  folder.Write("spawns.csv",
               "\xEF\xBB\xBFSpawns;;;;\r\nId;Z;X;Y;result\r\n007;0,5;0;3;=1+1\r\n;;;;\r\n8;0;0;1;"
               "\x1b[2J\r\n");
  EXPECT_EQ(Out("trihit nearest square --points spawns.csv --format csv"),
            R"(Id,input_result,x,y,z,result,triangle,distance
007,"'=1+1",0,3,0.5,hit,1,2
8,"\x1b[2J",0,1,0,hit,0,0
)");
}

TEST_F(CliQueries, TheRowsBeforeABadOneAreAnsweredAndTheJsonIsLeftOpen) {
  const ProcessResult result = Shell("trihit locate square --format json", "0,0\n1,oops\n1,1\n");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.out, R"([ {"x": 0, "z": 0, "result": "hit", "triangle": 0})"
                        "\n");
  EXPECT_TRUE(Has(result.err, "standard input: line 2: "));
}

TEST_F(CliQueries, APipedPointIsAnsweredAtOnceWithTheGroupsOfTheVersionThatAnswered) {
  EXPECT_EQ(Out(R"(coproc trihit locate square --format csv --details=groups
      echo 1,0 >&${COPROC[1]}; head -n 2 <&${COPROC[0]}
      sed -i s/near/renamed/ square.obj; trihit put square.obj >/dev/null
      echo 1,0 >&${COPROC[1]}; head -n 1 <&${COPROC[0]})"),
            "x,z,result,triangle,group\n1,0,hit,0,near\n1,0,hit,0,renamed\n");
}

TEST_F(CliQueries, ManyRowsKeepTheirOrder) {
  Out(R"(rows() { seq 50000 | awk "{ print \$1 (\$1 % 3 ? \",0,0$1\" : \",5,5$2\") }"; }
      (echo id,x,z; rows) | trihit locate square --format csv | tail -n +2 | cmp - <(rows ,hit,0 ,miss,-1))");
}

TEST_F(CliQueries, EndlessInputStreamsAndAClosedPipeEndsItQuietly) {
  const ProcessResult result = Shell("trihit locate square --format csv < <(yes 0,0) | head -n 2");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out + result.err, "x,z,result,triangle\n0,0,hit,0\n");
  EXPECT_TRUE(Has(Err(1, "trihit locate square 0,0 >/dev/full"), "No space left"));
}

TEST_F(CliQueries, ProgressShowsOnATerminalOnly) {
  folder.Write(
      "feed.sh",
      "until [ -e stop ]; do echo 0,0; sleep 0.05; done | trihit locate square >/dev/null");
  Process piped = Start("sh feed.sh");
  Process terminal = Start("script -qfec 'sh feed.sh' /dev/null");
  EXPECT_TRUE(
      Eventually([&] { return terminal.out().find(" rows\x1b[K\r") != std::string::npos; }));
  folder.Write("stop", "");
  EXPECT_EQ(terminal.Wait(), 0);
  EXPECT_EQ(piped.Wait(), 0);
  EXPECT_EQ(piped.err(), "");
}

}  // namespace
}  // namespace trihit::testing
