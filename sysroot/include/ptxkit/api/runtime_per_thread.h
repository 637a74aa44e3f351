// The names under which a null stream is the calling thread's own. A part of cuda_runtime_api.h.

