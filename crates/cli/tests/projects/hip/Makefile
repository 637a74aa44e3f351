HIP_PATH ?= $(shell hipconfig --path)
CXX = $(HIP_PATH)/bin/hipcc
CFLAGS = -std=c99 -Wall -Wextra -pedantic -Werror $(shell hipconfig --cpp_config)
CXXFLAGS = -Wall -Wextra -Werror -munsafe-fp-atomics

triple: main.o kernels.o
	$(CXX) $^ -o $@
	echo HIP $(shell hipconfig --version) for $(shell hipconfig --platform)
