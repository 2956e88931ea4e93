#include "server/transport/metrics.h"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <deque>
#include <limits>

#include "proto/base/release.h"
#include "proto/base/text.h"
#include "proto/model/mesh_version.h"

namespace trihit {
namespace {

using prometheus::MetricFamily;
using prometheus::MetricType;
using Labels = std::vector<prometheus::ClientMetric::Label>;

void AddSample(MetricFamily& family, uint64_t value, Labels labels = {}) {
  prometheus::ClientMetric& sample = family.metric.emplace_back();
  sample.label = std::move(labels);
  sample.counter.value = sample.gauge.value = static_cast<double>(value);
}

// Every code has a sample from the start, since rate() would miss a counter's first step.
void AddByCode(MetricFamily& family, const Labels& labels, const auto& count_of) {
  for (size_t code = 0; code < kStatusCodeCount; ++code) {
    Labels with_code = labels;
    with_code.push_back({"code", std::string(StatusCodeName(static_cast<StatusCode>(code)))});
    AddSample(family, count_of(code), std::move(with_code));
  }
}

class Scrape {
 public:
  Scrape(const Service& service, const Routes& routes, ServerTls* tls) : service_(service) {
    AddRequests();
    AddQueries();
    AddCalls(routes);
    AddSceneCache();
    AddStore();
    if (tls == nullptr) return;
    AddSample(Gauge("tls_certificate_expiry_timestamp_seconds",
                    "When the server's certificate expires, in Unix time."),
              tls->Expiry());
  }

  std::vector<MetricFamily> families() const { return {families_.begin(), families_.end()}; }

 private:
  MetricFamily& Family(MetricType type, const std::string& name, const char* help) {
    return families_.emplace_back(MetricFamily{"trihit_" + name, help, type, {}});
  }
  MetricFamily& Total(const std::string& name, const char* help) {
    return Family(MetricType::Counter, name + "_total", help);
  }
  MetricFamily& Gauge(const std::string& name, const char* help) {
    return Family(MetricType::Gauge, name, help);
  }

  uint64_t Sum(const auto& pick) const {
    uint64_t sum = 0;
    for (const auto& worker : service_.workers) sum += pick(worker->counters).value();
    return sum;
  }

  void AddRequests() {
    AddByCode(Total("requests", "Query requests, by how they ended as a whole."), {},
              [&](size_t code) {
                return Sum([&](const Counters& c) -> auto& { return c.requests[code]; });
              });
    AddSample(Total("shed_requests", "Requests refused because they would have been late."),
              Sum([](const Counters& c) -> auto& { return c.shed_requests; }));
    AddSample(Gauge("queued_requests", "Requests that wait their turn or are answered in slices."),
              service_.slices.job_count());
    AddTimes("request_duration_seconds", "Time from reading a request to having its response.",
             &Counters::latencies);
    AddTimes("request_wait_seconds", "Time from reading a request to starting on it.",
             &Counters::waits);
  }

  void AddTimes(const std::string& name, const char* help, TimeHistogram Counters::*times) {
    auto& histogram = Family(MetricType::Histogram, name, help).metric.emplace_back().histogram;
    const auto& bounds = TimeHistogram::kBounds;
    for (size_t i = 0; i <= bounds.size(); ++i) {
      histogram.sample_count +=
          Sum([&](const Counters& c) -> auto& { return (c.*times).buckets[i]; });
      histogram.bucket.push_back(
          {histogram.sample_count, i < bounds.size() ? static_cast<double>(bounds[i]) / 1e6
                                                     : std::numeric_limits<double>::infinity()});
    }
    const uint64_t total = Sum([&](const Counters& c) -> auto& { return (c.*times).nanoseconds; });
    histogram.sample_sum = static_cast<double>(total) / 1e9;
  }

  void AddQueries() {
    MetricFamily& queries = Total("queries", "Queries, by kind and by how they ended.");
    MetricFamily& points = Total("points", "Points and segments answered.");
    MetricFamily& hits = Total("hits", "Points and segments that hit a triangle.");
    MetricFamily& invalid = Total("invalid_points", "Points with a NaN or too large coordinate.");
    for (size_t kind = 0; kind <= Counters::kUnknownKind; ++kind) {
      const bool known = kind != Counters::kUnknownKind;
      const Labels labels = {{"kind", std::string(known ? KindName(kAllKinds[kind]) : "unknown")}};
      AddByCode(queries, labels, [&](size_t code) {
        return Sum([&](const Counters& c) -> auto& { return c.kinds[kind].queries[code]; });
      });
      if (!known) continue;
      const auto sum = [&](Counter Counters::OfKind::*counter) {
        return Sum([&](const Counters& c) -> auto& { return c.kinds[kind].*counter; });
      };
      AddSample(points, sum(&Counters::OfKind::points), labels);
      AddSample(hits, sum(&Counters::OfKind::hits), labels);
      AddSample(invalid, sum(&Counters::OfKind::invalid_points), labels);
    }
  }

  void AddCalls(const Routes& routes) {
    MetricFamily& open = Gauge("open_calls", "Streams and other calls that are open now.");
    MetricFamily& ended = Total("calls", "Calls that have ended, refused ones included.");
    for (const Route& route : routes.all()) {
      const Labels labels = {{"method", std::string(route.method())}};
      AddSample(open, route.open, labels);
      AddByCode(ended, labels, [&](size_t code) { return route.ended[code].load(); });
    }
  }

  void AddSceneCache() {
    const PlacementCache::Stats stats = service_.placements.stats();
    AddSample(Gauge("scene_cache_bytes", "Placements kept for later requests."), stats.bytes);
    AddSample(Gauge("scene_cache_budget_bytes", "The limit set by --max-scene-cache."),
              service_.settings.max_scene_cache);
    AddSample(Total("scene_cache_hits", "Placements that were found in the cache."), stats.hits);
    AddSample(Total("scene_cache_misses", "Placements that had to be indexed."), stats.misses);
  }

  void AddStore() {
    const MeshStore& store = service_.store;
    AddSample(Gauge("meshes", "Meshes being served."), store.catalog().size());
    MetricFamily& versions = Gauge("mesh_info", "Each mesh, and its version.");
    for (const auto& [name, mesh] : store.catalog().List("", SIZE_MAX))
      AddSample(versions, 1, {{"mesh", name}, {"version", FormatVersion(mesh->info().version)}});
    AddSample(Gauge("memory_used_bytes", "Meshes, indexes, uploads and old versions still in use."),
              store.memory().used());
    AddSample(Gauge("memory_budget_bytes", "The limit set by --max-memory."),
              store.memory().limit());
    AddSample(Gauge("request_memory_bytes", "Large requests under way, and their responses."),
              service_.request_memory.used());
    const std::map<std::string, Status> refused = store.refused();
    AddSample(Gauge("refused_files", "Files in the data directory that are not served."),
              refused.size());
    MetricFamily& files = Gauge("refused_file_info", "Each such file, and why.");
    for (const auto& [name, why] : refused) {
      AddSample(files, 1,
                {{"file", Printable(name) + ".trimesh"},
                 {"code", std::string(StatusCodeName(why.code()))}});
    }
    AddSample(Gauge("serving", "0 while the server loads or drains, and 1 in between."),
              service_.phase == Phase::kServing ? 1 : 0);
    AddSample(Gauge("build_info", "The release, and the vector instructions in use."), 1,
              {{"release", std::string(Release())}, {"simd", std::string(SimdTargetName())}});
  }

  const Service& service_;
  // Unlike a vector, it leaves its entries in place as it grows.
  std::deque<MetricFamily> families_;
};

}  // namespace

std::string ScrapeMetrics(const Service& service, const Routes& routes, ServerTls* tls) {
  return prometheus::TextSerializer().Serialize(Scrape(service, routes, tls).families());
}

}  // namespace trihit
