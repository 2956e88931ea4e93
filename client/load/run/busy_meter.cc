#include "client/load/run/busy_meter.h"

#include <ctime>
#include <fstream>
#include <utility>

#include "proto/base/machine.h"

namespace trihit::load {
namespace {

constexpr Duration kSampleInterval = std::chrono::milliseconds(25);

Duration CpuTime(clockid_t clock) {
  timespec time = {};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

}  // namespace

Duration ThreadDemand() {
  int64_t running_ns = 0;
  int64_t waiting_ns = 0;
  std::ifstream("/proc/thread-self/schedstat") >> running_ns >> waiting_ns;
  return CpuTime(CLOCK_THREAD_CPUTIME_ID) + Duration(waiting_ns);
}

Duration ProcessTimePerCore() {
  static const int cores = UsableCpus();
  return CpuTime(CLOCK_PROCESS_CPUTIME_ID) / cores;
}

void BusyMeter::Sample(Duration now) {
  if (started_ && now - last_.wall < kSampleInterval) return;
  last_ = {now, clock_()};
  if (!std::exchange(started_, true)) first_ = last_;
}

double BusyMeter::share() const {
  if (last_.wall - first_.wall < 4 * kSampleInterval) return 0;
  return Seconds(last_.busy - first_.busy) / Seconds(last_.wall - first_.wall);
}

}  // namespace trihit::load
