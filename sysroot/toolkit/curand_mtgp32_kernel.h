// clang always includes this. It is found only if the toolkit was installed without cuRAND.
