#include "tests/e2e/cli/cli_fixture.h"

namespace trihit::testing {
namespace {

using CliCheck = CliTest;

TEST_F(CliCheck, EveryHardFileGivesWhatIsExpected) {
  EXPECT_EQ(Out("/usr/bin/python3 $SOURCE/tests/e2e/cli/hard_files.py"), "46 files\n");
}

TEST_F(CliCheck, AFileAndItsStoredMeshGiveTheSameFindings) {
  Out("cp $SOURCE/tests/data/hard-files/meshes/obj_trigger_missing_face.obj traps.obj");
  EXPECT_TRUE(Has(Err(0, "trihit put traps.obj"), "never finds group \"Ambush\""));
  EXPECT_TRUE(Has(Err(0, "trihit inside traps 2,1,2"), "never finds group \"Ambush\""));
  EXPECT_EQ(Err(0, "trihit inside traps 2,1,2 --skip-group Ambush"), "");
  const ProcessResult file = Shell("trihit check traps.obj --format csv -o traps.svg");
  EXPECT_EQ(file.status, 3);
  EXPECT_TRUE(
      Has(file.out,
          "rank,severity,kind,x,y,z,triangle,group,detail\n1,fault,open-group,2,0,2,0,Ambush,"));
  EXPECT_TRUE(Has(ReadFile(folder / "traps.svg"), "1 open-group"));
  EXPECT_EQ(Shell("trihit check traps --format csv").out, file.out);
  EXPECT_EQ(Out("trihit check traps --ignore hole,open-group"), "0 faults and 0 notes\n");
  EXPECT_EQ(Out("trihit check traps.obj --skip-group Ambush --format json"), "[]\n");
  EXPECT_TRUE(Has(Err(1, "trihit check absent.obj"), "there is no file absent.obj"));
  EXPECT_TRUE(Has(Err(2, "trihit check traps --ignore holes"), "none of hole, gap"));
}

TEST_F(CliCheck, ColumnsPickATablesCoordinates) {
  Out("trihit put square.obj");
  EXPECT_TRUE(
      Has(Out("trihit nearest square --columns 2,4,3 --format csv", "7,0,1,3\n"), "\n7,0,3,1,hit"));
  EXPECT_TRUE(Has(Err(2, "trihit nearest square --columns 2,4"), "--columns gives 2"));
}

}  // namespace
}  // namespace trihit::testing
