struct Grid {
  int *cells, count;
  void fill();
};
