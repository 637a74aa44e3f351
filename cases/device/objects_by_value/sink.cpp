#include <cstdarg>

#include "sink.h"

namespace {
struct Repeater : Sink {
  std::unique_ptr<int> count;
  explicit Repeater(std::unique_ptr<int> count) : count(std::move(count)) {}
  std::string append(std::string text) override {
    text.append(*count, '!');
    return text;
  }
};
}

std::unique_ptr<Sink> make_sink(std::unique_ptr<int> count) { return std::make_unique<Repeater>(std::move(count)); }

int add(std::unique_ptr<int> first, int second, ...) {
  va_list rest;
  va_start(rest, second);
  int total = *first + second + va_arg(rest, int);
  va_end(rest);
  first.reset(new int);
  return total;
}
