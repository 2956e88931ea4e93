// How work is cut up and shared, and how many threads there are to share it.

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <latch>
#include <thread>

#include "server/runtime/machine.h"
#include "server/runtime/task_pool.h"
#include "server/scheduling/batch.h"
#include "server/scheduling/slice_queue.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/meshes/random.h"
#include "tests/support/processes/temp_dir.h"
#include "trihit/engine.h"

namespace trihit::testing {
namespace {

// Spends a unit of work on each item, and notes how it ended.
struct CountingJob {
  SliceQueue::Job job() {
    return {.run =
                [this](SliceQueue::Range range, int64_t& work) {
                  for (; range.first < range.last && work > 0; ++range.first, --work) ++done;
                  return range.first;
                },
            .check = [this] { return verdict; },
            .finish = [this](const Status& status) { ends.push_back(status.code()); }};
  }

  size_t done = 0;
  Status verdict;
  std::vector<StatusCode> ends;
};

TEST(SliceQueue, AShortJobDoesNotWaitForALongOne) {
  SliceQueue queue(1);
  CountingJob heavy;
  CountingJob light;
  queue.Push(heavy.job(), {0, 1'000'000});
  queue.Push(light.job(), {0, 250});
  while (light.ends.empty()) queue.RunSlice(100);
  EXPECT_EQ(light.done, 250);
  EXPECT_EQ(heavy.done, 300);
  EXPECT_EQ(queue.waiting_items(), 1'000'000 - 300);
}

TEST(SliceQueue, AFailedCheckEndsTheJobOnceAndNoMoreIsDone) {
  SliceQueue queue(1);
  CountingJob job;
  queue.Push(job.job(), {0, 100'000});
  queue.RunSlice(100);
  job.verdict = {StatusCode::kDeadlineExceeded, "late"};
  for (int i = 0; i < 3; ++i) queue.RunSlice(100);
  EXPECT_EQ(job.done, 100);
  EXPECT_EQ(job.ends, std::vector{StatusCode::kDeadlineExceeded});
  EXPECT_EQ(queue.waiting_items(), 0);
}

TEST(SliceQueue, ThreadsThatShareABatchGiveTheAnswersOfOne) {
  const Mesh mesh = Terrain(30);
  const auto indexed = *IndexedMesh::Build(mesh);
  Random random(1);
  std::vector<Vec3> points(3000);
  for (Vec3& point : points) point = random.Around({15, 0, 15}, 16);
  const std::span<const Vec3> all = points;
  const std::vector<Query> queries = {{Nearest{all}},
                                      {Nearest{}},
                                      {Thick{all.first(1), 20}},
                                      {Nearest{all.last(777), 3}, {.max_slope_degrees = 5}}};
  std::vector<Result> results(queries.size());
  Batch batch;
  for (size_t i = 0; i < queries.size(); ++i) {
    batch.Add(*PreparedQuery::Create(*indexed, queries[i]), ShapeResult(queries[i], results[i]));
  }
  batch.Seal();

  SliceQueue queue(3);
  std::atomic<int> ends = 0;
  queue.Push({.run = [&](SliceQueue::Range range,
                         int64_t& work) { return batch.Answer(range.first, range.last, work); },
              .check = [] { return Status(); },
              .finish = [&](const Status&) { ++ends; }},
             {0, batch.item_count()});
  std::vector<std::jthread> threads(3);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (; ends == 0; std::this_thread::yield()) queue.RunSlice(500);
    });
  }
  threads.clear();

  EXPECT_EQ(ends, 1);
  batch.Deliver();
  const Engine engine = *Engine::Create(mesh);
  for (size_t i = 0; i < queries.size(); ++i) {
    EXPECT_EQ(results[i].outcomes, engine.Run(queries[i])->outcomes) << i;
  }
}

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
