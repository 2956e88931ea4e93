#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "proto/base/mutex.h"
#include "server/engine/indexed_mesh.h"
#include "trihit/status.h"

namespace trihit {

// Keeps one version of a mesh in memory, so hold it for a request and not for a stream. Releasing
// one is cheap, since a background thread frees the mesh.
using MeshHandle = std::shared_ptr<const IndexedMesh>;

Status NoSuchMesh(std::string_view name);

// The current version of each mesh, by name. Any thread may use it.
class Catalog {
 public:
  struct Entry {
    std::string name;
    MeshHandle mesh;
  };

  // One thread's cache of lookups. It takes no lock for a mesh that it has found since the catalog
  // last changed, and keeps no version alive.
  class Reader {
   public:
    explicit Reader(const Catalog& catalog) : catalog_(catalog) {}

    MeshHandle Find(const std::string& name);

   private:
    const Catalog& catalog_;
    uint64_t generation_ = 0;
    std::unordered_map<std::string, std::weak_ptr<const IndexedMesh>> found_;
  };

  // Null if there is none.
  MeshHandle Find(std::string_view name) const;

  // The first `count` meshes whose names sort after `after`.
  std::vector<Entry> List(std::string_view after, size_t count) const;

  size_t size() const;

  // A null `mesh` removes the name.
  void Set(const std::string& name, MeshHandle mesh);

 private:
  mutable Mutex mutex_;
  std::map<std::string, MeshHandle, std::less<>> meshes_ TRIHIT_GUARDED_BY(mutex_);
  std::atomic<uint64_t> generation_ = 0;
};

}  // namespace trihit
