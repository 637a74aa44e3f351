// NVTX's C++ interface gathers an event's attributes, and its ranges and the C functions can be called.
#include <cstdio>
#include <nvToolsExtCuda.h>
#include <nvtx3/nvToolsExtSync.h>
#include <nvtx3/nvtx3.hpp>

#define CHECK(condition) (void)((condition) || (failures++, printf("line %d: %s\n", __LINE__, #condition)))
static int failures;

struct Solver { static constexpr const char *name = "solver"; };
struct Input { static constexpr const wchar_t *name = L"input"; static constexpr uint32_t id = 7; };
struct Step { static constexpr const char *message = "step"; };

static void annotated(bool wanted) {
  NVTX3_FUNC_RANGE_IF(wanted);
  nvtx3::scoped_range_in<Solver> step{nvtx3::registered_string_in<Solver>::get<Step>(), nvtx3::rgb{1, 2, 3}};
  nvtx3::unique_range first{std::string("first")}, second = std::move(first);
  nvtx3::end_range(nvtx3::start_range("loose", nvtx3::payload{1.5}));
  nvtx3::mark_in<Solver>(nvtx3::event_attributes{L"wide"});
}

int main() {
  NVTX3_FUNC_RANGE();
  annotated(true);
  const char *text = "text";
  nvtx3::event_attributes event{nvtx3::payload{-4}, text, nvtx3::rgb{1, 2, 3}, nvtx3::named_category::get<Input>(),
                                nvtx3::color{0}};
  const nvtxEventAttributes_t &all = *event.get();
  CHECK(all.version == NVTX_VERSION && all.size == 48 && all.category == 7 && all.color == 0xff010203);
  CHECK(all.payloadType == NVTX_PAYLOAD_TYPE_INT32 && all.payload.iValue == -4);
  CHECK(all.messageType == NVTX_MESSAGE_TYPE_ASCII && all.message.ascii == text);
  CHECK(nvtxRangePush("plain") == NVTX_NO_PUSH_POP_TRACKING && NVTX_RESOURCE_TYPE_CUDA_STREAM == 0x40003);
  nvtxNameCuDevice(0, "board");
  nvtxDomainSyncUserReleasing(nullptr);
  puts(failures ? "FAIL" : "ok");
}
