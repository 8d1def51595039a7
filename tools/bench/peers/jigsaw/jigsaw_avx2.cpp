// A yardstick for speed alone, on one thread: jigsaw_avx2 PUZZLE.txt OUT.pgm. Build it with -O3 -march=native.
//
// It takes only a plain file with distinct codes and words of at most 31 characters. It turns each word into a key with
// AVX2, pairs the keys by a partitioned hash join, and walks the links. It checks every seam, but not the alphabet.
#include <fcntl.h>
#include <immintrin.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

constexpr int kChunkBytes = 1 << 18;
constexpr int kVectorBytes = 32;
constexpr int kSidesPerPartition = 1 << 15;
constexpr int kTableBits = 16;
constexpr int kNoMate = -1;

// Side 4 * piece + rank. The lowest bit of its key says whether the word or its reversal is the smaller.
struct __attribute__((packed)) Entry {
  uint64_t key;
  int side;
};

// The memory is not cleared, so a page costs nothing until it is written.
template <typename T>
T* allocate(size_t count) {
  return static_cast<T*>(malloc(count * sizeof(T)));
}

[[noreturn]] void fail(const char* message) {
  fprintf(stderr, "%s\n", message);
  exit(2);
}

int turned(int side, int quarters) { return (side & ~3) | ((side + quarters) & 3); }

// Reads a file in chunks. A vector may be loaded from a little before or after the text.
class Reader {
 public:
  explicit Reader(const char* path) : file_(open(path, O_RDONLY)) {
    if (file_ < 0) fail("cannot open the puzzle");
  }

  // Makes sure that `bytes` are in the buffer from `at` on, unless the file ends first.
  void require(int bytes) {
    int left = end_ - at;
    if (left >= bytes) return;
    at = static_cast<char*>(memmove(buffer_ + kVectorBytes, at, left));
    end_ = at + left + read(file_, at + left, kChunkBytes - left);
  }

  char* at = buffer_;

 private:
  static inline char buffer_[kChunkBytes + 4 * kVectorBytes];
  char* end_ = buffer_;
  int file_;
};

// One bit for each `+` among the characters of `mask`, above one for each `-`.
uint64_t keyOf(__m256i characters, uint32_t mask) {
  uint64_t pluses = _mm256_movemask_epi8(_mm256_cmpeq_epi8(characters, _mm256_set1_epi8('+'))) & mask;
  uint64_t minuses = _mm256_movemask_epi8(_mm256_cmpeq_epi8(characters, _mm256_set1_epi8('-'))) & mask;
  return pluses << 31 | minuses;
}

__m256i load(const char* at) { return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at)); }

__m256i reversed(__m256i characters) {
  const __m256i order = _mm256_broadcastsi128_si256(_mm_setr_epi8(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0));
  return _mm256_permute4x64_epi64(_mm256_shuffle_epi8(characters, order), 0x4e);
}

// The sides, scattered by hash into partitions whose tables fit the cache.
class Partitions {
 public:
  explicit Partitions(int sideCount) {
    while ((sideCount >> bits_) > kSidesPerPartition) bits_++;
    sizes_.resize(1 << bits_);
    capacity_ = 1.1 * sideCount / sizes_.size() + 256;
    entries_ = allocate<Entry>(sizes_.size() * capacity_);
  }

  void add(int side, uint64_t forward, uint64_t backward) {
    uint64_t smaller = std::min(forward, backward);
    size_t partition = smaller * 0x9E3779B97F4A7C15ULL >> (64 - bits_);
    if (sizes_[partition] == capacity_) fail("codes repeat");
    entries_[partition * capacity_ + sizes_[partition]++] = {smaller << 1 | (forward < backward), side};
  }

  // Sets `mates` for each two sides whose keys differ only in the lowest bit.
  void pair(int* mates) const {
    static int table[1 << kTableBits];
    for (size_t partition = 0; partition < sizes_.size(); partition++) {
      memset(table, -1, sizeof table);
      const Entry* entries = entries_ + partition * capacity_;
      for (int index = 0; index < sizes_[partition]; index++) {
        const Entry& entry = entries[index];
        int slot = (entry.key >> 1) * 0xC2B2AE3D27D4EB4FULL >> (64 - kTableBits);
        while (table[slot] >= 0 && (entries[table[slot]].key ^ entry.key) != 1) slot = (slot + 1) % (1 << kTableBits);
        if (table[slot] < 0) {
          table[slot] = index;
        } else {
          mates[entries[table[slot]].side] = entry.side;
          mates[entry.side] = entries[table[slot]].side;
        }
      }
    }
  }

 private:
  int bits_ = 1;
  int capacity_;
  std::vector<int> sizes_;
  Entry* entries_;
};

void readPieces(Reader& reader, int pieceCount, int wordLength, Partitions& partitions, uint8_t* greys) {
  const uint32_t mask = (1u << wordLength) - 1;
  for (int piece = 0; piece < pieceCount; piece++) {
    reader.require(4 * wordLength + 16);
    char* at = reader.at;
    for (int rank = 0; rank < 4; rank++, at += wordLength + 1) {
      uint64_t forward = keyOf(load(at), mask);
      if (forward != 0) partitions.add(4 * piece + rank, forward, keyOf(reversed(load(at + wordLength - kVectorBytes)), mask));
    }
    int grey = 0;
    while (*at >= '0') grey = 10 * grey + *at++ - '0';
    greys[piece] = grey;
    reader.at = at + 1;
  }
}

// Fills the picture row by row. `tops` holds the side that faces up of each piece in the row.
void walk(int width, int height, const int* mates, const uint8_t* greys, uint8_t* picture) {
  std::vector<int> tops(width);
  while (mates[tops[0]] != kNoMate || mates[turned(tops[0], 3)] != kNoMate) tops[0]++;
  for (int x = 1; x < width; x++) tops[x] = turned(mates[turned(tops[x - 1], 1)], 1);
  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) {
      if (x > 0 && mates[turned(tops[x], 3)] != turned(tops[x - 1], 1)) fail("a seam does not fit");
      picture[y * width + x] = greys[tops[x] >> 2];
    }
    for (int x = 0; x < width; x++) tops[x] = mates[turned(tops[x], 2)];
  }
}

int main(int argumentCount, char** arguments) {
  if (argumentCount != 3) fail("usage: jigsaw_avx2 PUZZLE.txt OUT.pgm");
  Reader reader(arguments[1]);
  reader.require(kVectorBytes);
  int width, height, wordLength;
  if (sscanf(reader.at, "%d %d %d", &width, &height, &wordLength) != 3 || wordLength > 31) fail("bad header");
  reader.at = strchr(reader.at, '\n') + 1;

  const int pieceCount = width * height;
  Partitions partitions(4 * pieceCount);
  uint8_t* greys = allocate<uint8_t>(pieceCount);
  readPieces(reader, pieceCount, wordLength, partitions, greys);

  int* mates = allocate<int>(4 * pieceCount);
  std::fill_n(mates, 4 * pieceCount, kNoMate);
  partitions.pair(mates);

  uint8_t* picture = allocate<uint8_t>(pieceCount);
  walk(width, height, mates, greys, picture);
  FILE* out = fopen(arguments[2], "wb");
  if (!out) fail("cannot write the picture");
  fprintf(out, "P5\n%d %d\n255\n", width, height);
  fwrite(picture, 1, pieceCount, out);
  fclose(out);
}
