#include <gtest/gtest.h>

#include <deque>
#include <map>
#include <thread>

#include "server/scheduling/batch.h"
#include "server/scheduling/slice_queue.h"
#include "server/scheduling/work_estimate.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/meshes/random.h"
#include "trihit/engine.h"

namespace trihit::testing {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

// One thread, on a clock that only work advances. Each step of a job takes 50 us.
class SliceQueueTest : public ::testing::Test {
 protected:
  using Clock = SliceQueue::Clock;
  static constexpr microseconds kStep{50};

  struct Request {
    size_t steps_done = 0;
    std::optional<StatusCode> outcome;
    Clock::duration time{};
  };

  // The queue is told nothing of the job's length unless `is_announced`.
  Request& Add(size_t steps, Clock::duration timeout = std::chrono::hours(1),
               bool is_announced = true) {
    Request& request = requests.emplace_back();
    const Clock::time_point start = now;
    const auto finish = [=, this, &request](const Status& status) {
      EXPECT_FALSE(request.outcome);
      request.outcome = status.code();
      request.time = now - start;
    };
    const auto run = [this, &request](SliceQueue::Range range, Slice& slice) {
      for (; range.first < range.last && !slice.spent(); ++range.first, ++request.steps_done) {
        slice.work -= kStep.count() * kWorkPerMicrosecond;
        now += kStep;
      }
      return range.first;
    };
    const auto check = [=, this](Clock::time_point end) {
      if (end < start + timeout) return Status();
      return Status(end > now ? StatusCode::kResourceExhausted : StatusCode::kDeadlineExceeded, "");
    };
    const auto work = static_cast<int64_t>(steps) * kStep.count() * kWorkPerMicrosecond;
    const Status status =
        queue.Push({run, check, finish, is_announced ? work : 0, start + timeout}, {0, steps}, now);
    if (!status.ok()) finish(status);
    return request;
  }

  void RunUntil(Clock::time_point end) {
    while (queue.waiting_steps() > 0 && now < end) queue.RunSlice({kSliceWork}, now);
    now = std::max(now, end);
  }

  // Offers 1 ms jobs for a second, and returns how many of them ended each way.
  std::map<StatusCode, int> Offer(double load, Clock::duration timeout) {
    requests.clear();
    const Clock::time_point start = now;
    for (int i = 0; i < 1000 * load; ++i) {
      RunUntil(start + microseconds(static_cast<int64_t>(1000 * i / load)));
      Add(20, timeout);
    }
    RunUntil(now + std::chrono::minutes(1));
    std::map<StatusCode, int> outcomes;
    for (const Request& request : requests) ++outcomes[request.outcome.value()];
    return outcomes;
  }

  SliceQueue queue{1};
  Clock::time_point now;
  std::deque<Request> requests;
};

TEST_F(SliceQueueTest, JobsOfOneLengthAreFinishedInTurn) {
  for (int i = 0; i < 5; ++i) Add(20);
  RunUntil(now + milliseconds(5));
  for (int i = 0; i < 5; ++i) EXPECT_EQ(requests[i].time, milliseconds(i + 1));
  EXPECT_EQ(queue.job_count(), 0);
}

TEST_F(SliceQueueTest, NoJobWaitsForAMuchLongerOneEvenIfThatWasTakenForShort) {
  Add(1'000'000, std::chrono::hours(1), /*is_announced=*/false);
  RunUntil(now + milliseconds(20));
  const Request& tiny = Add(1);
  const Request& medium = Add(20);
  RunUntil(now + milliseconds(20));
  EXPECT_LE(tiny.time, kStep + kSliceTime);
  EXPECT_LE(medium.time, milliseconds(2) + kSliceTime);
  EXPECT_EQ(medium.outcome, StatusCode::kOk);
}

TEST_F(SliceQueueTest, AJobEndsWithinASliceOfItsDeadlineEvenWhileItWaits) {
  for (int i = 0; i < 10; ++i) Add(20);
  const Request& waiting = Add(20, microseconds(3100));
  const Request& running = Add(100'000, microseconds(5100));
  RunUntil(now + milliseconds(50));
  EXPECT_EQ(waiting.steps_done, 0);
  for (const auto& [request, timeout] : {std::pair{&waiting, 3100}, {&running, 5100}}) {
    EXPECT_EQ(request->outcome, StatusCode::kDeadlineExceeded);
    EXPECT_LE(request->time, microseconds(timeout) + kSliceTime);
  }
  EXPECT_EQ(queue.waiting_steps(), 0);
}

TEST_F(SliceQueueTest, UnderOverloadItStillFinishesNearlyAllThatItCan) {
  for (const double load : {3, 10}) {
    EXPECT_GE(Offer(load, milliseconds(16))[StatusCode::kOk], 900) << load;
  }
}

TEST_F(SliceQueueTest, RefusesNothingBelowCapacityOrWithTimeToSpare) {
  EXPECT_EQ(Offer(0.8, milliseconds(16))[StatusCode::kOk], 800);
  EXPECT_EQ(Offer(10, std::chrono::seconds(20))[StatusCode::kOk], 10'000);
}

TEST_F(SliceQueueTest, AStallIsNotTakenForASlowPace) {
  Add(20);
  now += milliseconds(100);
  for (int i = 0; i < 12; ++i) Add(20, milliseconds(16));
  RunUntil(now + milliseconds(20));
  for (const Request& request : requests) EXPECT_EQ(request.outcome, StatusCode::kOk);
}

TEST(WorkEstimate, FollowsAStreamsTicksButNotOneCostlyPoint) {
  WorkEstimate estimate;
  for (int i = 0; i < 2; ++i) estimate.Learn(500, 200'000);
  EXPECT_EQ(estimate.For(1000), 400'000);
  estimate.Learn(500, 10'000);
  estimate.Learn(500, 100'000'000);
  EXPECT_EQ(estimate.For(500), 80'000);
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
  queue
      .Push({.run = [&](SliceQueue::Range range,
                        Slice& slice) { return batch.Answer(range.first, range.last, slice); },
             .check = [](auto) { return Status(); },
             .finish = [&](const Status&) { ++ends; }},
            {0, batch.search_count()}, {})
      .CheckOk();
  std::vector<std::jthread> threads(3);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (; ends == 0; std::this_thread::yield()) queue.RunSlice({500}, {});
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
