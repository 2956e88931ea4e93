#include "client/cli/output/record_writer.h"

#include <fmt/format.h>

#include <algorithm>

namespace trihit::cli {
namespace {

// Wider text shifts only its own row.
constexpr size_t kMaxColumnWidth = 48;

// fmt knows how many terminal columns a character takes, but tells only by padding.
size_t DisplayWidth(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; })) return text.size();
  const size_t room = 2 * text.size();
  return room - (fmt::formatted_size("{:{}}", text, room) - text.size());
}

void AppendObject(std::span<const std::string> names, std::span<const Cell> cells,
                  std::string& line) {
  for (size_t i = 0; i < cells.size(); ++i) {
    line += i == 0 ? "{" : ", ";
    AppendJson(std::string_view{names[i]}, line);
    line += ": ";
    AppendJson(cells[i], line);
  }
  line += '}';
}

}  // namespace

std::string JsonObject(std::span<const std::string> names, std::span<const Cell> cells) {
  std::string object;
  AppendObject(names, cells, object);
  return object;
}

RecordWriter::RecordWriter(Format format, std::vector<std::string> names, Output& out)
    : format_(format),
      names_(std::move(names)),
      out_(out),
      widths_(names_.size()),
      is_numeric_(names_.size()) {
  if (format_ != Format::kJson) Add(std::vector<Cell>(names_.begin(), names_.end()));
}

void RecordWriter::Add(std::span<const Cell> cells) {
  line_.clear();
  switch (format_) {
    case Format::kTable:
      for (size_t i = 0; i < cells.size(); ++i) {
        AppendPlain(cells[i], held_.emplace_back());
        widths_[i] = std::max(widths_[i], std::min(DisplayWidth(held_.back()), kMaxColumnWidth));
        if (std::holds_alternative<float>(cells[i]) || std::holds_alternative<int64_t>(cells[i])) {
          is_numeric_[i] = true;
        }
      }
      return;
    case Format::kCsv:
      for (size_t i = 0; i < cells.size(); ++i) {
        if (i > 0) line_ += ',';
        AppendCsv(cells[i], line_);
      }
      break;
    case Format::kJson:
      line_ += std::exchange(started_, true) ? ", " : "[ ";
      AppendObject(names_, cells, line_);
      break;
  }
  out_.Write(line_ += '\n');
}

void RecordWriter::WriteTableRow(std::span<const std::string> texts) {
  line_.clear();
  for (size_t i = 0; i < texts.size(); ++i) {
    const size_t padding = widths_[i] - std::min(widths_[i], DisplayWidth(texts[i]));
    line_.append(is_numeric_[i] ? padding : 0, ' ').append(texts[i]);
    line_.append(2 + (is_numeric_[i] ? 0 : padding), ' ');
  }
  line_.erase(line_.find_last_not_of(' ') + 1);
  out_.Write(line_ += '\n');
}

void RecordWriter::Flush() {
  for (size_t at = 0; at < held_.size(); at += names_.size()) {
    WriteTableRow(std::span(held_).subspan(at, names_.size()));
  }
  held_.clear();
  out_.Flush();
}

void RecordWriter::Finish() {
  if (format_ == Format::kJson) out_.Write(started_ ? "]\n" : "[]\n");
  Flush();
}

void WriteOneRecord(Format format, std::string_view sentence, const std::vector<std::string>& names,
                    std::span<const Cell> cells, Output& out) {
  if (format == Format::kCsv) return RecordWriter(format, names, out).Add(cells);
  std::string line;
  AppendPlain(sentence, line);
  out.Write((format == Format::kJson ? JsonObject(names, cells) : line) + '\n');
}

}  // namespace trihit::cli
