#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <latch>

#include "proto/base/machine.h"
#include "server/runtime/task_pool.h"
#include "tests/support/processes/temp_dir.h"

namespace trihit::testing {
namespace {

TEST(TaskPool, RunsTasksSideBySideBelowThePriorityOfQueries) {
  const int ours = getpriority(PRIO_PROCESS, getpid());
  std::latch both(2);
  std::atomic<int> lowered = 0;
  {
    TaskPool pool(2);
    for (int i = 0; i < 2; ++i) {
      pool.Post([&] {
        both.arrive_and_wait();
        if (getpriority(PRIO_PROCESS, gettid()) >= std::min(ours + 1, 19)) ++lowered;
      });
    }
  }
  EXPECT_EQ(lowered, 2);
}

class Machine : public ::testing::Test {
 protected:
  void Write(const std::filesystem::path& file, std::string_view content) {
    std::filesystem::create_directories(root.path() / file.parent_path());
    root.Write(file.string(), content);
  }

  const TempDir root;
  const int host_cpus = UsableCpus(root.path());
  const uint64_t host_memory = UsableMemory(root.path());
};

TEST_F(Machine, ObeysTheTightestCgroupOnTheWayUp) {
  Write("proc/self/cgroup", "0::/pod/container\n");
  Write("sys/fs/cgroup/pod/container/cpu.max", "max 100000\n");
  Write("sys/fs/cgroup/pod/container/memory.max", "max\n");
  EXPECT_EQ(UsableCpus(root.path()), host_cpus);
  EXPECT_EQ(UsableMemory(root.path()), host_memory);
  Write("sys/fs/cgroup/pod/cpu.max", "150000 100000\n");
  Write("sys/fs/cgroup/pod/memory.max", "1048576\n");
  EXPECT_EQ(UsableCpus(root.path()), 1);
  EXPECT_EQ(UsableMemory(root.path()), 1048576);
}

TEST_F(Machine, ReadsCgroupV1AndKeepsAtLeastOneCpu) {
  Write("proc/self/cgroup", "5:memory:/docker/1\n4:cpu,cpuacct:/docker/1\n");
  Write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "20000\n");
  Write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "2097152\n");
  EXPECT_EQ(UsableCpus(root.path()), 1);
  EXPECT_EQ(UsableMemory(root.path()), 2097152);
}

}  // namespace
}  // namespace trihit::testing
