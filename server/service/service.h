// What the handlers share.

#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "server/runtime/task_pool.h"
#include "server/scheduling/slice_queue.h"
#include "server/service/counters.h"
#include "server/service/settings.h"
#include "server/store/mesh_store.h"
#include "server/store/placement_cache.h"

namespace trihit {

class QueryExchange;

// A server passes through these in order.
enum class Phase {
  kLoading,
  kServing,
  // Health says NOT_SERVING, but calls are served, so load balancers have time to notice.
  kDraining,
  // New calls are refused, and streams end between requests.
  kClosing,
  // What is still under way is cancelled.
  kAborting,
};

// The status of a call that a shutdown ends. It tells the client to try another replica.
Status ShuttingDown();

// What one query thread keeps to itself, so that it needs no lock.
struct Worker {
  explicit Worker(const Catalog& catalog);
  ~Worker();

  // The calling thread must have called MakeCurrent. Call this again after each co_await.
  static Worker& Current();
  void MakeCurrent();

  Catalog::Reader meshes;
  std::unique_ptr<QueryExchange> spare_exchange;
  Counters counters;
  // Whether requests are piling up unread. They are then read first and answered from the slice
  // queue, since only there is their wait known.
  bool has_backlog = false;
};

struct Service {
  Service(const Settings& settings, MeshStore& store);

  // While a mesh is built, one query thread stays out of long requests. The build then gets a core,
  // and small requests get a sleeping thread, which the kernel runs sooner than a preempted one.
  int ReservedThreads() const;

  const Settings& settings;
  MeshStore& store;
  std::atomic<Phase> phase = Phase::kLoading;
  std::vector<std::unique_ptr<Worker>> workers;
  // Counts large requests from when they are parsed until their responses have been sent.
  MemoryBudget request_memory;
  PlacementCache placements;
  // Holds the requests that cannot be answered at once.
  SliceQueue slices;
  // Has a thread for each upload and one more, so that none waits behind another's build.
  TaskPool changes;
};

}  // namespace trihit
