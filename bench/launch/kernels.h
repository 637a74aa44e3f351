KERNEL nothing(GLOBAL int *unused) {}
