// The red-black trees under libstdc++'s std::map and std::set. Its headers fix the names and the layout.
#include "private.h"

namespace std {

// The header is a red node whose parent is the root, and whose children are the first and last nodes.
struct _Rb_tree_node_base {
  enum { RED, BLACK } colour;
  _Rb_tree_node_base *parent, *child[2];
};

using Node = _Rb_tree_node_base;
constexpr int LEFT = 0, RIGHT = 1;

static bool is_red(const Node *node) { return node && node->colour == Node::RED; }

static Node *outermost(Node *node, int side) {
  while (node->child[side]) node = node->child[side];
  return node;
}

static Node *neighbour(const Node *node, int side) {
  if (node->child[side]) return outermost(node->child[side], !side);
  // Only the root and the header are each other's parents.
  while (node->parent->parent != node && node == node->parent->child[side]) node = node->parent;
  return node->parent;
}

static Node *previous(const Node *node) {
  bool is_header = is_red(node) && node->parent->parent == node;
  return is_header ? node->child[RIGHT] : neighbour(node, LEFT);
}

API Node *_Rb_tree_increment(Node *node) noexcept { return neighbour(node, RIGHT); }
API const Node *_Rb_tree_increment(const Node *node) noexcept { return neighbour(node, RIGHT); }
API Node *_Rb_tree_decrement(Node *node) noexcept { return previous(node); }
API const Node *_Rb_tree_decrement(const Node *node) noexcept { return previous(node); }

static int side_of(const Node *node) { return node == node->parent->child[RIGHT]; }

static void adopt(Node *parent, int side, Node *child) {
  parent->child[side] = child;
  if (child) child->parent = parent;
}

// Hangs `heir`, which may be null, where `node` hangs.
static void replace(Node *node, Node *heir, Node &header) {
  (node->parent == &header ? header.parent : node->parent->child[side_of(node)]) = heir;
  if (heir) heir->parent = node->parent;
}

// Rotates `node` up into its parent's place.
static void lift(Node *node, Node &header) {
  Node *parent = node->parent;
  int side = side_of(node);
  replace(parent, node, header);
  adopt(parent, side, node->child[!side]);
  adopt(node, !side, parent);
}

API void _Rb_tree_insert_and_rebalance(bool is_left, Node *node, Node *parent, Node &header) noexcept {
  *node = {Node::RED, parent, {}};
  if (parent == &header) {
    header.parent = header.child[LEFT] = header.child[RIGHT] = node;
  } else {
    int side = is_left ? LEFT : RIGHT;
    parent->child[side] = node;
    if (header.child[side] == parent) header.child[side] = node;
  }
  while (node != header.parent && is_red(parent = node->parent)) {
    Node *grandparent = parent->parent, *uncle = grandparent->child[!side_of(parent)];
    grandparent->colour = Node::RED;
    if (is_red(uncle)) {
      parent->colour = uncle->colour = Node::BLACK;
      node = grandparent;
      continue;
    }
    if (side_of(node) != side_of(parent)) lift(parent = node, header);
    lift(parent, header);
    parent->colour = Node::BLACK;
    break;
  }
  header.parent->colour = Node::BLACK;
}

// The subtree on one side of `parent` has a black node too few on each path.
static void restore_height(Node *parent, int side, Node &header) {
  while (parent != &header && !is_red(parent->child[side])) {
    if (is_red(parent->child[!side])) {
      parent->child[!side]->colour = Node::BLACK;
      parent->colour = Node::RED;
      lift(parent->child[!side], header);
    }
    Node *sibling = parent->child[!side];
    if (!is_red(sibling->child[LEFT]) && !is_red(sibling->child[RIGHT])) {
      sibling->colour = Node::RED;
      side = side_of(parent);
      parent = parent->parent;
      continue;
    }
    if (!is_red(sibling->child[!side])) lift(sibling = sibling->child[side], header);
    lift(sibling, header);
    sibling->colour = parent->colour;
    sibling->child[LEFT]->colour = sibling->child[RIGHT]->colour = Node::BLACK;
    return;
  }
  if (Node *top = parent == &header ? header.parent : parent->child[side]) top->colour = Node::BLACK;
}

API Node *_Rb_tree_rebalance_for_erase(Node *node, Node &header) noexcept {
  for (int side = LEFT; side <= RIGHT; side++) {
    if (header.child[side] == node) header.child[side] = neighbour(node, !side);
  }
  // What leaves its place has one child at most: the node itself, or else its successor, which takes the node's.
  Node *moved = node->child[LEFT] && node->child[RIGHT] ? neighbour(node, RIGHT) : node;
  Node *parent = moved->parent == node ? moved : moved->parent;
  int side = side_of(moved);
  bool was_black = !is_red(moved);
  replace(moved, moved->child[moved->child[LEFT] ? LEFT : RIGHT], header);
  if (moved != node) {
    replace(node, moved, header);
    adopt(moved, LEFT, node->child[LEFT]);
    adopt(moved, RIGHT, node->child[RIGHT]);
    moved->colour = node->colour;
  }
  if (was_black) restore_height(parent, side, header);
  return node;
}

}  // namespace std
