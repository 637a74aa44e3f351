"""Runs probes through whichever libcuda.so.1 the dynamic loader finds."""

import ctypes
import multiprocessing
import multiprocessing.connection
import os
import struct
import tempfile
import time
from collections.abc import Sequence
from ctypes import byref, c_int, c_uint64
from multiprocessing.connection import Connection

from probe import OK, Launch, Outcome, Probe, TensorMap, Texture

NOT_READY = 600
CHANNEL_BYTES = {1: 1, 2: 2, 3: 4, 8: 1, 9: 2, 10: 4, 16: 2, 32: 4}
LAYERED, SURFACE, CUBE = 1, 2, 4


class Failure(Exception):
    """A call that gave an error. Its text is the outcome's status."""


def array(code: str, values: Sequence[int]) -> bytes:
    """Padded, since a driver may read as many elements as an invalid rank asks for."""
    return struct.pack(f"{len(values)}{code}64x", *values)


class Driver:
    def __init__(self, seconds: float) -> None:
        self.library, self.seconds = ctypes.CDLL("libcuda.so.1"), seconds
        self.call("cuInit", 0)
        self.call("cuCtxSetCurrent", self.create("cuDevicePrimaryCtxRetain", 0))

    def call(self, name: str, *arguments: object) -> None:
        if code := getattr(self.library, name)(*arguments):
            raise Failure(f"{name}={code}")

    def create(self, name: str, *arguments: object) -> c_uint64:
        handle = c_uint64()
        self.call(name, byref(handle), *arguments)
        return handle

    def describe(self) -> dict[str, str]:
        name = ctypes.create_string_buffer(256)
        self.call("cuDeviceGetName", name, len(name), 0)
        major, minor = (self.create("cuDeviceGetAttribute", attribute, 0).value for attribute in (75, 76))
        version = self.create("cuDriverGetVersion").value
        with open("/proc/self/maps") as maps:
            file = next((line.split("/")[-1].strip() for line in maps if "libcuda.so" in line), "")
        cuda = f"CUDA {version // 1000}.{version % 1000 // 10}"
        return {"board": name.value.decode(), "architecture": f"sm_{major}{minor}", "driver": f"{file}, {cuda}"}

    def run(self, probe: Probe) -> bytes:
        """What a probe allocates lasts until the process ends."""
        buffers = [self.upload(probe.input), self.upload(probe.output)]
        arguments: list[c_uint64 | ctypes.Array[ctypes.c_char]] = [*buffers]
        if isinstance(probe.resource, Texture):
            arguments.append(self.texture(probe.resource))
        elif probe.resource:
            arguments.append(self.tensor_map(probe.resource, buffers[probe.resource.is_of_output]))
        module = self.create("cuModuleLoadData", probe.ptx.encode())
        function = self.create("cuModuleGetFunction", module, b"probe")
        self.launch(function, probe.launch, array("Q", [ctypes.addressof(argument) for argument in arguments]))
        deadline = time.monotonic() + self.seconds
        while self.library.cuStreamQuery(None) == NOT_READY:
            if time.monotonic() > deadline:
                raise Failure("timeout")
            time.sleep(0.0002)
        self.call("cuCtxSynchronize")
        output = ctypes.create_string_buffer(len(probe.output))
        self.call("cuMemcpyDtoH_v2", output, buffers[1], c_uint64(len(output)))
        return output.raw

    def upload(self, data: bytes) -> c_uint64:
        address = self.create("cuMemAlloc_v2", c_uint64(max(len(data), 1)))
        self.call("cuMemcpyHtoD_v2", address, data, c_uint64(len(data)))
        return address

    def launch(self, function: c_uint64, launch: Launch, arguments: bytes) -> None:
        if launch.allows_large_clusters:
            self.call("cuFuncSetAttribute", function, 14, 1)
        if launch.cluster is None:
            return self.call("cuLaunchKernel", function, *launch.grid, *launch.block, 0, None, arguments, None)
        attribute = ctypes.create_string_buffer(struct.pack("I4x3I52x", 4, *launch.cluster))
        config = struct.pack("7IQQI4x", *launch.grid, *launch.block, 0, 0, ctypes.addressof(attribute), 1)
        self.call("cuLaunchKernelEx", config, function, arguments, None)

    def texture(self, texture: Texture) -> c_uint64:
        shape = struct.pack("3Q3I4x", *texture.size, texture.format, texture.channels, texture.array_flags)
        if is_mipmapped := len(texture.levels) > 1:
            whole = self.create("cuMipmappedArrayCreate", shape, len(texture.levels))
        else:
            whole = self.create("cuArray3DCreate_v2", shape)
        for index, texels in enumerate(texture.levels):
            level = self.create("cuMipmappedArrayGetLevel", whole, index) if is_mipmapped else whole
            width, height = (max(length >> index, 1) for length in texture.size[:2])
            row, source = width * texture.channels * CHANNEL_BYTES[texture.format], ctypes.create_string_buffer(texels)
            from_host = struct.pack("32xI4xQ24xQQ", 1, ctypes.addressof(source), row, height)
            to_array = struct.pack("32xI20xQ24x", 3, level.value)
            self.call("cuMemcpy3D_v2", from_host + to_array + array("Q", [row, height, len(texels) // (row * height)]))
        resource = struct.pack("IQ128x", is_mipmapped, whole.value)
        if texture.array_flags & SURFACE:
            return self.create("cuSurfObjectCreate", resource)
        modes = [texture.address_mode] * 3 + [texture.filter, texture.flags, 0, texture.level_filter]
        sampling = struct.pack("7I7f48x", *modes, texture.level_bias, 0, len(texture.levels) - 1, *texture.border)
        return self.create("cuTexObjectCreate", resource, sampling, None)

    def tensor_map(self, tensor: TensorMap, buffer: c_uint64) -> ctypes.Array[ctypes.c_char]:
        room = ctypes.create_string_buffer(256)
        encoded = (ctypes.c_char * 128).from_buffer(room, -ctypes.addressof(room) % 128)
        start = c_uint64(buffer.value + tensor.offset)
        first = [encoded, tensor.type, len(tensor.size), start, array("Q", tensor.size), array("Q", tensor.strides)]
        last = [array("I", tensor.steps), tensor.interleave, tensor.swizzle, tensor.promotion, tensor.fill]
        if tensor.corners:
            corners = [array("i", corner) for corner in tensor.corners]
            self.call("cuTensorMapEncodeIm2col", *first, *corners, *map(c_int, tensor.box), *last)
        else:
            self.call("cuTensorMapEncodeTiled", *first, array("I", tensor.box), *last)
        return encoded


def serve(probes: Sequence[Probe], seconds: float, pipe: Connection) -> None:
    """Sends the board's description and then outcomes, until a probe leaves the context unusable."""
    driver = Driver(seconds)
    pipe.send(driver.describe())
    printed = tempfile.TemporaryFile(buffering=0)
    os.dup2(printed.fileno(), 2)
    for probe in probes:
        printed.seek(0)
        printed.truncate()
        try:
            status, output = OK, driver.run(probe)
        except Failure as failure:
            status, output = str(failure), b""
        printed.seek(0)
        is_last = status == "timeout" or driver.library.cuCtxSynchronize() != 0
        pipe.send((Outcome(status, output, printed.read().decode().partition("\n")[0]), is_last))
        if is_last:
            break
    # A driver's own clean-up would wait for a kernel that never ends.
    os._exit(0)


def run_all(probes: Sequence[Probe], jobs: int, seconds: float) -> tuple[dict[str, str], dict[str, Outcome]]:
    """The board's description, and each probe's outcome by name. A fault ends only one process, which is replaced."""
    context, board, outcomes = multiprocessing.get_context("fork"), dict[str, str](), dict[str, Outcome]()
    running: dict[Connection, list[Probe]] = {}

    def start(left: list[Probe]) -> None:
        if left:
            ours, theirs = context.Pipe(duplex=False)
            context.Process(target=serve, args=(left, seconds, theirs), daemon=True).start()
            theirs.close()
            running[ours] = left

    for job in range(jobs):
        start(list(probes[job::jobs]))
    while running:
        pipe = multiprocessing.connection.wait(list(running))[0]
        assert isinstance(pipe, Connection)
        try:
            received = pipe.recv()
        except EOFError:
            if not board:
                raise SystemExit("the driver did not start") from None
            received = Outcome("crash"), True
        if isinstance(received, dict):
            board = received
            continue
        outcomes[running[pipe].pop(0).name], is_last = received
        if is_last or not running[pipe]:
            start(running.pop(pipe))
    return board, outcomes
