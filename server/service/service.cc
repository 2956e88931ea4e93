#include "server/service/service.h"

#include "server/service/query_exchange.h"

namespace trihit {
namespace {

thread_local Worker* current_worker = nullptr;

}  // namespace

Status ShuttingDown() {
  return {StatusCode::kUnavailable, "the server is shutting down; try again, or try a replica"};
}

Worker::Worker(const Catalog& catalog) : meshes(catalog) {}

Worker::~Worker() = default;

// Inlined into a coroutine, this could keep the address of one thread's variable for another.
[[gnu::noinline]] Worker& Worker::Current() { return *current_worker; }

void Worker::MakeCurrent() { current_worker = this; }

Service::Service(const Settings& settings, MeshStore& store)
    : settings(settings),
      store(store),
      request_memory(settings.max_request_memory),
      placements(settings.max_scene_cache),
      slices(settings.threads),
      changes(settings.max_uploads + 1) {
  for (int i = 0; i < settings.threads; ++i) {
    workers.push_back(std::make_unique<Worker>(store.catalog()));
  }
}

int Service::ReservedThreads() const {
  return workers.size() > 1 && (changes.busy() || store.reloading()) ? 1 : 0;
}

}  // namespace trihit
