// Runs one of CuTe's tutorials, and then compares its products with the host's. TUTORIAL is the file, and ELEMENT its
// matrices' type.
#define main tutorial_main
#include TUTORIAL
#undef main

// The factors are small integers, so every order of summation is exact.
static bool multiplies(char a_form, char b_form) {
  const int m = 256, n = 128, k = 192;
  ELEMENT *a, *b, *c;
  if (cudaMallocManaged(&a, (m * k + n * k + m * n) * sizeof *a)) return false;
  b = a + m * k, c = b + n * k;
  for (ELEMENT *at = a; at < c + m * n; at++) *at = ELEMENT(float(rand() % 5 - 2));
  // The first form has each factor's columns adjacent in memory, and the second its rows.
  bool by_column = a_form == 'N';
  gemm(a_form, b_form, m, n, k, ELEMENT(1.0f), a, by_column ? m : k, b, by_column ? n : k, ELEMENT(0.0f), c, m);
  if (cudaGetLastError() || cudaDeviceSynchronize()) return false;
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int l = 0; l < k; l++)
        sum += float(a[by_column ? i + l * m : i * k + l]) * float(b[by_column ? j + l * n : j * k + l]);
      if (float(c[i + j * m]) != sum) return false;
    }
  return true;
}

int main(int argc, char **argv) {
  bool is_right = tutorial_main(argc, argv) == 0 && multiplies('T', 'N');
  // The tutorial for halves has no other form.
  if (sizeof(ELEMENT) == sizeof(float)) is_right = is_right && multiplies('N', 'T');
  puts(is_right ? "Passed" : "Failed");
}
