#include <gtest/gtest.h>

#include <thread>

#include "server/scheduling/batch.h"
#include "server/scheduling/slice_queue.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/meshes/random.h"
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

}  // namespace
}  // namespace trihit::testing
