// The query commands, which write a row of output for each row of input, or for each of its hits.

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "client/cli/commands/commands.h"
#include "client/cli/commands/query_spec.h"
#include "client/cli/commands/trigger_warning.h"
#include "client/cli/output/contact_names.h"
#include "client/cli/output/record_writer.h"
#include "client/common/exit_status.h"

namespace trihit::cli {
namespace {

std::string_view OutcomeName(Outcome outcome) {
  return outcome.is_hit() ? "hit" : outcome.is_miss() ? "miss" : "invalid";
}

// Names each sum of Contact bits, as in "wall+ceiling". Bits of a later release are left out.
std::string_view ContactNames(uint32_t contacts) {
  // A Cell does not own its text, so the text of every sum is kept.
  static const auto texts = [] {
    std::array<std::string, 1 << kContactNames.size()> all;
    for (uint32_t sum = 0; sum < all.size(); ++sum) {
      for (const auto& [bit, name] : kContactNames) {
        if ((sum & bit) != 0) all[sum].append(all[sum].empty() ? "" : "+").append(name);
      }
    }
    return all;
  }();
  return texts[contacts % texts.size()];
}

class AnswerWriter : public AnswerSink {
 public:
  AnswerWriter(const Arguments& arguments, const QuerySpec& spec, const ServedMesh& served,
               Output& out)
      : format_(arguments.format),
        kind_(KindOf(spec.queries[0])),
        details_(RequestedColumns(spec.queries[0].details)),
        compares_(spec.queries.size() > 1),
        max_hits_(arguments.query.max_hits),
        served_(served),
        out_(out) {
    for (size_t i = 0; served.scene && i < served.scene->scene.placements.size(); ++i) {
      placement_of_.insert(placement_of_.end(), served.scene->scene.placements[i].transforms.size(),
                           i);
    }
  }

  void Start(std::vector<std::string> names) override {
    extra_count_ = names.size();
    const std::vector<std::string> own = OwnNames();
    std::set<std::string> taken(own.begin(), own.end());
    for (size_t i = 0; i < names.size(); ++i) {
      if (taken.contains(names[i])) names[i] = "input_" + names[i];
      while (!taken.insert(names[i]).second) names[i] += fmt::format("_{}", i + 1);
    }
    names.insert(names.end(), own.begin(), own.end());
    rows_.emplace(format_, std::move(names), out_);
  }

  Status Take(const Batch& batch, std::span<const StatusOr<Result>> results,
              std::span<const MeshInfo* const> meshes) override {
    const size_t width = FloatsPerItem(kind_);
    const size_t entries = max_hits_.value_or(1);
    for (size_t row = 0; row < batch.rows; ++row) {
      const auto extras = std::span(batch.extras).subspan(row * extra_count_, extra_count_);
      const auto coordinates = std::span(batch.coordinates).subspan(row * width, width);
      size_t shown = 0;
      for (const StatusOr<Result>& result : results)
        shown = std::max(shown, ShownEntries(*result, row, entries));
      for (size_t rank = 0; rank < shown; ++rank) {
        cells_.assign(extras.begin(), extras.end());
        cells_.insert(cells_.end(), coordinates.begin(), coordinates.end());
        if (max_hits_) cells_.emplace_back(static_cast<int64_t>(rank + 1));
        AddEntry(results, row * entries + rank, meshes);
        rows_->Add(cells_);
      }
    }
    rows_->Flush();
    return out_.open() ? Status() : Status(StatusCode::kCancelled, "the output is closed");
  }

  bool writes_to_terminal() const override { return isatty(STDOUT_FILENO) == 1; }

  void Finish() { rows_->Finish(); }

 private:
  // A table that shows all four algorithms need not repeat the exact one as the result.
  bool shows_result() const { return !compares_ || format_ != Format::kTable; }

  // Visits the columns that follow the outcome. The group comes before the other details.
  void ForEachShownColumn(const auto& visit) const {
    constexpr ColumnSet kGroups = ColumnOf(&ResultView::groups);
    for (const ColumnSet set : {InfoOf(kind_).filled, details_ & kGroups, details_ & ~kGroups}) {
      ForEachColumn(set, visit);
    }
  }

  std::vector<std::string> OwnNames() const {
    std::vector<std::string> names = formats::ShapeOf(kind_, served_.info.up_axis).ColumnNames();
    if (max_hits_) names.emplace_back("rank");
    if (shows_result()) names.insert(names.end(), {"result", "triangle"});
    if (served_.scene) names.insert(names.end(), {"instance", "mesh"});
    if (compares_) {
      for (const Algorithm algorithm : kAllAlgorithms) names.emplace_back(AlgorithmName(algorithm));
      names.emplace_back("agree");
    }
    ForEachShownColumn([&]<typename Entry>(const Column<Entry>& column) {
      if constexpr (std::is_same_v<Entry, Vec3>) {
        for (const char letter : column.letters)
          names.push_back(fmt::format("{}_{}", column.heading, letter));
      } else {
        names.emplace_back(column.heading);
      }
    });
    return names;
  }

  Cell TriangleOr(Outcome outcome, Cell in_table) const {
    return outcome.is_hit() || format_ != Format::kTable ? Cell(outcome.triangle()) : in_table;
  }

  void AddEntry(std::span<const StatusOr<Result>> results, size_t entry,
                std::span<const MeshInfo* const> meshes) {
    const Result& result = *results[0];
    const Outcome outcome = result.outcomes[entry];
    const auto instance = static_cast<size_t>(InstanceAt(result, entry));
    const size_t placement = instance < placement_of_.size() ? placement_of_[instance] : 0;
    const MeshInfo& info = *meshes[placement];
    if (shows_result()) AddCells(outcome, info);
    if (served_.scene && outcome.is_hit()) {
      cells_.insert(cells_.end(),
                    {result.instances[entry], served_.scene->scene.placements[placement].mesh});
    } else if (served_.scene) {
      cells_.resize(cells_.size() + 2);
    }
    if (compares_) AddComparison(results, entry);
    ForEachShownColumn([&](const auto& column) { AddCells((result.*column.owner)[entry], info); });
  }

  int32_t InstanceAt(const Result& result, size_t entry) const {
    return served_.scene ? result.instances[entry] : -1;
  }

  void AddComparison(std::span<const StatusOr<Result>> results, size_t entry) {
    bool agree = true;
    for (const StatusOr<Result>& result : results) {
      const Outcome outcome = result->outcomes[entry];
      cells_.push_back(TriangleOr(outcome, OutcomeName(outcome)));
      agree &= outcome == results[0]->outcomes[entry] &&
               InstanceAt(*result, entry) == InstanceAt(*results[0], entry);
    }
    cells_.emplace_back(agree);
  }

  // There is one AddCells for each type of entry. A value that stands for no hit is left empty.
  void AddCells(Outcome outcome, const MeshInfo&) {
    cells_.insert(cells_.end(), {OutcomeName(outcome), TriangleOr(outcome, {})});
  }
  void AddCells(float value, const MeshInfo&) {
    cells_.push_back(std::isnan(value) ? Cell() : Cell(value));
  }
  void AddCells(const Vec3& vector, const MeshInfo& info) {
    for (const float value : {vector.x, vector.y, vector.z}) AddCells(value, info);
  }
  void AddCells(int32_t group, const MeshInfo& info) {
    const auto index = static_cast<size_t>(group);
    cells_.push_back(index < info.groups.size() ? Cell(info.groups[index].name) : Cell());
  }
  void AddCells(uint32_t contacts, const MeshInfo&) { cells_.emplace_back(ContactNames(contacts)); }

  Format format_;
  Kind kind_;
  ColumnSet details_;
  bool compares_;
  std::optional<uint32_t> max_hits_;
  const ServedMesh& served_;
  Output& out_;
  // For a scene, the placement of each instance.
  std::vector<size_t> placement_of_;
  size_t extra_count_ = 0;
  std::optional<RecordWriter> rows_;
  std::vector<Cell> cells_;
};

}  // namespace

int Ask(const Arguments& arguments, Output& out) {
  StatusOr<QuerySpec> spec = MakeQuerySpec(arguments);
  if (!spec.ok()) return ReportUsageError(spec.status().message());
  const StatusOr<ServedMesh> served = FindMesh(arguments);
  if (!served.ok()) return ReportServerFailure(served.status());
  if (arguments.kind == Kind::kInside) WarnOfServedTriggers(*served, arguments.query.filter);
  // The group is Inside's answer. Elsewhere a person likes to see it, but a program's columns
  // should not depend on the mesh.
  spec->queries[0].details.groups |=
      arguments.kind == Kind::kInside ||
      (arguments.format == Format::kTable && served->info.groups.size() > 1);

  AnswerWriter writer(arguments, *spec, *served, out);
  const Status asked = RunQuerySpec(arguments, *spec, *served, writer);
  if (!out.open()) return kExitDone;
  if (!asked.ok()) return ReportServerFailure(asked);
  writer.Finish();
  return kExitDone;
}

}  // namespace trihit::cli
