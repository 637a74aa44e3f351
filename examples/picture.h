// Shows an RGB picture on the terminal, and saves it as an uncompressed PNG.
#pragma once
#include <cstdint>
#include <cstdio>
#include <string>

struct Picture {
  const uchar3 *pixels;
  int width, height;
};

// Each character cell shows two pixels: a half block in the foreground colour, over the background colour.
inline void preview(Picture picture, int columns) {
  int step = picture.width / columns;
  for (int y = step / 2; y + step < picture.height; y += 2 * step) {
    for (int x = step / 2; x < picture.width; x += step) {
      uchar3 top = picture.pixels[y * picture.width + x], bottom = picture.pixels[(y + step) * picture.width + x];
      printf("\x1b[38;2;%d;%d;%d;48;2;%d;%d;%dm\u2580", top.x, top.y, top.z, bottom.x, bottom.y, bottom.z);
    }
    puts("\x1b[0m");
  }
}

inline std::string big_endian(uint32_t n) { return {char(n >> 24), char(n >> 16), char(n >> 8), char(n)}; }

inline std::string png_chunk(const std::string &type, const std::string &data) {
  uint32_t crc = ~0u;
  for (unsigned char byte : type + data) {
    crc ^= byte;
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return big_endian(data.size()) + type + data + big_endian(~crc);
}

inline bool save_png(Picture picture, const char *path) {
  // A zlib stream with one stored block for each row.
  std::string stream = "\x78\x01";
  uint32_t sum = 1, sum_of_sums = 0;
  for (int y = 0; y < picture.height; y++) {
    std::string row = '\0' + std::string((const char *)&picture.pixels[y * picture.width], 3 * picture.width);
    size_t size = row.size();
    stream += {char(y == picture.height - 1), char(size), char(size >> 8), char(~size), char(~size >> 8)};
    stream += row;
    for (unsigned char byte : row) sum = (sum + byte) % 65521, sum_of_sums = (sum_of_sums + sum) % 65521;
  }
  std::string header = big_endian(picture.width) + big_endian(picture.height) + std::string{8, 2, 0, 0, 0};
  std::string png = "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", header) +
                    png_chunk("IDAT", stream + big_endian(sum_of_sums << 16 | sum)) + png_chunk("IEND", "");
  FILE *file = fopen(path, "wb");
  if (!file) return false;
  bool is_written = fwrite(png.data(), png.size(), 1, file) == 1;
  return fclose(file) == 0 && is_written;
}
