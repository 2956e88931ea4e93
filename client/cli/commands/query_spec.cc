#include "client/cli/commands/query_spec.h"

#include <unistd.h>

#include "client/common/exit_status.h"
#include "client/common/progress_line.h"
#include "client/common/quantities.h"
#include "client/formats/file_format.h"
#include "client/formats/table/reader.h"
#include "client/formats/text/words.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::cli {
namespace {

// Returns no numbers if `text` holds anything else.
std::vector<float> ParseTuple(std::string_view text) {
  formats::TableRow row;
  row.SplitNumbers(text);
  formats::NumberReader reader(ReportWarning);
  std::vector<double> numbers(row.cells().size());
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (!reader.Read(row[i], numbers[i]).ok()) return {};
  }
  return {numbers.begin(), numbers.end()};
}

StatusOr<std::vector<float>> ParsePoints(std::span<const std::string> texts, Kind kind) {
  const size_t width = FloatsPerItem(kind);
  const std::string_view advice =
      Takes2dPoints(kind)   ? "a 2D point; write X,Y for a Z-up mesh and X,Z for a Y-up one"
      : TakesSegments(kind) ? "a segment; write X,Y,Z,X,Y,Z, or its two ends as X,Y,Z X,Y,Z"
                            : "a point; write X,Y,Z with no spaces";
  std::vector<float> coordinates;
  for (const std::string& text : texts) {
    const std::vector<float> numbers = ParseTuple(text);
    const bool is_whole = numbers.size() == width && coordinates.size() % width == 0;
    const bool is_end = TakesSegments(kind) && numbers.size() == 3;
    coordinates.insert(coordinates.end(), numbers.begin(), numbers.end());
    const bool is_left_over = &text == &texts.back() && coordinates.size() % width != 0;
    if (numbers.empty() && !Trim(text).empty() && ParseDetails(text).ok()) {
      return InvalidArgument("{} is not a point; to pick details, write --details={}",
                             Quoted(Trim(text)), Printable(Trim(text)));
    }
    if (std::error_code ignored;
        numbers.empty() && std::filesystem::is_regular_file(text, ignored)) {
      return InvalidArgument("{} is a file, not a point; write --points before it", Quoted(text));
    }
    if ((!is_whole && !is_end) || is_left_over) {
      return InvalidArgument("{} is not {}", Quoted(Trim(text)), advice);
    }
  }
  return coordinates;
}

// Feeds the arguments' points and a table's to a pipeline.
class PointFeeder {
 public:
  PointFeeder(const QuerySpec& spec, QueryPipeline& pipeline, AnswerSink& sink)
      : spec_(spec), pipeline_(pipeline), sink_(sink) {}

  Status Start(std::vector<std::string> extra_names) {
    if (std::exchange(started_, true)) return {};
    const size_t extras = extra_names.size();
    sink_.Start(std::move(extra_names));
    const size_t width = FloatsPerItem(KindOf(spec_.queries[0]));
    for (size_t at = 0; at < spec_.coordinates.size(); at += width) {
      for (size_t i = 0; i < extras; ++i) pipeline_.AddExtra({});
      TRIHIT_RETURN_IF_ERROR(pipeline_.AddRow(std::span(spec_.coordinates).subspan(at, width)));
    }
    return {};
  }

  Status FeedStandardInput(const formats::RowShape& shape) {
    is_typed_ = isatty(STDIN_FILENO) == 1;
    if (is_typed_) fmt::print(stderr, "Type {} to a line. Ctrl-D ends.\n", shape.Describe());
    formats::Input input =
        formats::Input::FromDescriptor(STDIN_FILENO, [this] { return pipeline_.Drain(); });
    return FeedTable(input, "standard input", shape);
  }

  Status FeedFile(const std::string& path, const formats::RowShape& shape) {
    const std::string name = Printable(path);
    StatusOr<formats::Input> input =
        formats::Input::Open(path, [this] { return pipeline_.Drain(); });
    TRIHIT_RETURN_IF_ERROR(WithContext(name, input.status()));
    if (input->size() > 0)
      TRIHIT_RETURN_IF_ERROR(WithContext(name, formats::RefuseWrappedFile(input->Peek(32))));
    return FeedTable(*input, name, shape);
  }

 private:
  Status FeedTable(formats::Input& input, std::string_view name, const formats::RowShape& shape) {
    ProgressLine progress;
    uint64_t rows = 0;
    input.OnProgress([&](uint64_t read, uint64_t size) {
      if (!progress.due() || is_typed_ || sink_.writes_to_terminal()) return;
      const std::string text = FormatCount(rows) + " rows";
      if (size == 0) return progress.Show(text);
      progress.Show(static_cast<double>(read) / size, text);
    });
    formats::TableReader table(input, shape, [&](std::string_view warning) {
      progress.Clear();
      ReportWarning(fmt::format("{}: {}", name, warning));
    });
    for (std::vector<float> row;;) {
      const StatusOr<bool> more = table.Next();
      if (!more.ok() && is_typed_ && !table.input_failed()) {
        ReportWarning(more.status().message());
        continue;
      }
      if (!more.ok() || !*more) return WithContext(name, more.status());
      if (rows++ == 0) TRIHIT_RETURN_IF_ERROR(Start(table.ExtraNames()));
      for (size_t i = 0; i < table.extra_count(); ++i) pipeline_.AddExtra(table.Extra(i));
      row.assign(table.coordinates().begin(), table.coordinates().end());
      TRIHIT_RETURN_IF_ERROR(pipeline_.AddRow(row));
    }
  }

  const QuerySpec& spec_;
  QueryPipeline& pipeline_;
  AnswerSink& sink_;
  bool started_ = false;
  // When a person is typing the rows, a bad one gives a warning instead of ending the command.
  bool is_typed_ = false;
};

}  // namespace

StatusOr<QuerySpec> MakeQuerySpec(const Arguments& arguments) {
  const Kind kind = *arguments.kind;
  const StatusOr<Query> query = MakeQuery(kind, arguments.query);
  TRIHIT_RETURN_IF_ERROR(query.status());
  StatusOr<std::vector<float>> coordinates = ParsePoints(arguments.points, kind);
  TRIHIT_RETURN_IF_ERROR(coordinates.status());
  const formats::RowShape shape = formats::ShapeOf(kind, UpAxis::kZ);
  if (const size_t count = arguments.read.columns.size(); count > 0 && !shape.Takes(count))
    return InvalidArgument("--columns gives {}, and a row needs {}", count, shape.Describe());
  QuerySpec spec = {{*query}, *std::move(coordinates)};
  if (kind == Kind::kLocate && arguments.query.all_algorithms) {
    spec.queries.clear();
    for (const Algorithm algorithm : kAllAlgorithms) {
      spec.queries.emplace_back(*query).kind = Locate{.algorithm = algorithm};
    }
  }
  return spec;
}

Status RunQuerySpec(const Arguments& arguments, const QuerySpec& spec, const ServedMesh& served,
                    AnswerSink& sink) {
  QueryPipeline pipeline(served, spec.queries, arguments.timeout, sink);
  PointFeeder feeder(spec, pipeline, sink);
  formats::RowShape shape = formats::ShapeOf(*arguments.kind, served.info.up_axis);
  shape.columns = arguments.read.columns;
  const std::string& file = arguments.points_file;
  Status fed;
  if (file == "-" || (file.empty() && arguments.points.empty())) {
    fed = feeder.FeedStandardInput(shape);
  } else if (!file.empty()) {
    fed = feeder.FeedFile(file, shape);
  }
  if (fed.ok()) fed = feeder.Start({});
  TRIHIT_RETURN_IF_ERROR(pipeline.Drain());
  return fed;
}

}  // namespace trihit::cli
