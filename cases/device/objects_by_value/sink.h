#include <memory>
#include <string>

struct Sink {
  virtual ~Sink() = default;
  virtual std::string append(std::string text) = 0;
};
std::unique_ptr<Sink> make_sink(std::unique_ptr<int> count);
int add(std::unique_ptr<int> first, int second, ...);
