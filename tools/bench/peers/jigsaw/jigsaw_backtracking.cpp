// Plain backtracking in growing squares, as a yardstick for square puzzles with repeated codes. It finds one assembly,
// proves nothing, and trusts its input. Exit status: 0 for an assembly, 1 for none within the time.
//   g++ -O2 -o backtracking jigsaw_backtracking.cpp && ./backtracking puzzle.txt SECONDS
#include <array>
#include <csignal>
#include <fstream>
#include <string>
#include <unistd.h>
#include <unordered_map>
#include <vector>

// A piece in one rotation. `right` and `below` are the codes that those neighbours must show. 0 is flat.
struct Pose { int piece, right, below; };
struct Cell { int x, y; };

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  std::signal(SIGALRM, [](int) { _exit(1); });
  alarm(std::stoi(argv[2]));

  std::ifstream in(argv[1]);
  int n, height, length, grey;
  in >> n >> height >> length;
  std::unordered_map<std::string, int> codes{{std::string(length, '='), 0}};
  auto codeOf = [&](const std::string& word) { return codes.try_emplace(word, codes.size()).first->second; };
  std::vector<std::array<int, 4>> sides(n * n), mates(n * n);
  for (int piece = 0; piece < n * n; piece++) {
    for (int rank = 0; rank < 4; rank++) {
      std::string word;
      in >> word;
      sides[piece][rank] = codeOf(word);
      mates[piece][rank] = codeOf({word.rbegin(), word.rend()});
    }
    in >> grey;
  }

  // The poses, grouped by their top and left codes. The first piece is listed only as it is given.
  const size_t q = codes.size();
  std::vector<int> starts(q * q + 1);
  std::vector<Pose> poses(4 * n * n);
  auto forEachPose = [&](auto visit) {
    for (int piece = 0; piece < n * n; piece++) {
      for (int top = 0; top < (piece == 0 ? 1 : 4); top++) {
        const size_t key = sides[piece][top] * q + sides[piece][(top + 3) % 4];
        if (key != 0 || piece == 0) visit(key, Pose{piece, mates[piece][(top + 1) % 4], mates[piece][(top + 2) % 4]});
      }
    }
  };
  forEachPose([&](size_t key, Pose) { starts[key]++; });
  for (size_t key = 1; key <= q * q; key++) starts[key] += starts[key - 1];
  forEachPose([&](size_t key, Pose pose) { poses[--starts[key]] = pose; });

  // Each square adds a column and a row, by turns, and then the corner between them.
  std::vector<Cell> order;
  for (int side = 0; side < n; side++) {
    for (int along = 0; along < side; along++) order.insert(order.end(), {{side, along}, {along, side}});
    order.push_back({side, side});
  }

  std::vector<Pose> board(n * n);
  std::vector<char> used(n * n);
  std::vector<int> next(n * n), end(n * n);
  bool isFresh = true;
  for (int depth = 0; depth < n * n; depth += isFresh ? 1 : -1) {
    if (depth < 0) return 1;
    const auto [x, y] = order[depth];
    const int cell = y * n + x;
    if (isFresh) {
      const size_t key = (y > 0 ? board[cell - n].below : 0) * q + (x > 0 ? board[cell - 1].right : 0);
      next[depth] = starts[key];
      end[depth] = starts[key + 1];
    } else {
      used[board[cell].piece] = false;
    }
    isFresh = false;
    while (!isFresh && next[depth] < end[depth]) {
      const Pose pose = poses[next[depth]++];
      if (used[pose.piece] || (pose.right == 0) != (x == n - 1) || (pose.below == 0) != (y == n - 1)) continue;
      board[cell] = pose;
      used[pose.piece] = isFresh = true;
    }
  }
}
