// libstdc++'s containers work on the parts of its compiled library that the device has.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <list>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

// The black nodes on each path down, which must be as many on all, with no two red ones in a row.
static int black_height(const std::_Rb_tree_node_base *node, bool may_be_red) {
  if (!node) return 0;
  bool is_black = node->_M_color == std::_S_black;
  int height = black_height(node->_M_left, is_black);
  CHECK((is_black || may_be_red) && height == black_height(node->_M_right, is_black));
  return height + is_black;
}

static void trees() {
  std::set<int> set;
  std::vector<int> sorted;
  for (int round = 0; round < 600; round++) {
    int key = rand() % (round < 200 ? 3 : 48);
    auto place = std::lower_bound(sorted.begin(), sorted.end(), key);
    if (set.insert(key).second) sorted.insert(place, key);
    else set.erase(key), sorted.erase(place);
    black_height(set.end()._M_node->_M_parent, false);
    CHECK(std::equal(set.begin(), set.end(), sorted.begin(), sorted.end()) &&
          std::equal(sorted.rbegin(), sorted.rend(), set.rbegin()));
  }
}

int main() {
  auto started = std::chrono::steady_clock::now();
  trees();

  std::list<int> list = {3, 1, 2}, other = {9}, none;
  list.sort(), list.reverse(), list.swap(other), list.splice(list.begin(), other), list.swap(none), none.pop_front();
  CHECK(list.empty() && other.empty() && none == std::list<int>({2, 1, 9}) && none.back() == 9);

  std::unordered_map<std::string, int> counts;
  for (int i = 0; i < 200; i++) counts["a key too long to be kept inline " + std::to_string(i % 70)]++;
  CHECK(counts.size() == 70 && counts.load_factor() <= 1 && counts.at("a key too long to be kept inline 69") == 2);

  auto shared = std::make_shared<std::string>(std::to_string(2.5));
  std::function<double()> twice = [shared] { return 2 * std::stod(*shared); };
  CHECK(twice() == 5 && shared.use_count() == 2 && std::chrono::steady_clock::now() > started);
  puts("ok");
}
