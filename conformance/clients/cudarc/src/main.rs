//! Uses two devices through cudarc, with the PTX of `kernels.cu`, whose path is the argument.

use std::error::Error;
use std::sync::Arc;

use cudarc::driver::sys::{CUevent_flags, CUgraphInstantiate_flags, CUresult, CUstreamCaptureMode};
use cudarc::driver::{CudaContext, CudaFunction, CudaSlice, CudaStream, DriverError, LaunchConfig, PushKernelArg};
use cudarc::nvrtc::Ptx;

const COUNT: usize = 3000;

fn affine(stream: &Arc<CudaStream>, kernel: &CudaFunction, values: &mut CudaSlice<f32>) -> Result<(), DriverError> {
    let (scale, count) = (2.0_f32, COUNT as i32);
    let mut launch = stream.launch_builder(kernel);
    // SAFETY: these are the kernel's parameters.
    unsafe { launch.arg(values).arg(&scale).arg(&count).launch(LaunchConfig::for_num_elems(COUNT as u32)) }.map(drop)
}

fn line(scale: f32, offset: f32) -> Vec<f32> {
    (0..COUNT).map(|index| index as f32 * scale + offset).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let context = CudaContext::new(0)?;
    assert!(context.name()?.contains("ptxkit") && context.compute_capability()? == (8, 0) && context.has_async_alloc());
    assert_ne!(context.uuid()?.bytes, CudaContext::new(1)?.uuid()?.bytes);
    // cudarc's own events would tie a capture to earlier work, which no driver allows.
    // SAFETY: the streams below are joined by hand.
    unsafe { context.disable_event_tracking() };
    let module = context.load_module(Ptx::from_file(std::env::args().nth(1).ok_or("no PTX")?))?;
    let (kernel, stream) = (module.load_function("affine")?, context.new_stream()?);
    assert_eq!(module.load_function("absent").err(), Some(DriverError(CUresult::CUDA_ERROR_NOT_FOUND)));
    assert!(kernel.occupancy_max_active_blocks_per_multiprocessor(256, 0, None)? > 0);
    stream.memcpy_htod(&1.0_f32.to_ne_bytes(), &mut module.get_global("bias", &stream)?)?;

    let timed = Some(CUevent_flags::CU_EVENT_DEFAULT);
    let start = stream.record_event(timed)?;
    let mut values = stream.clone_htod(&line(1.0, 0.0))?;
    let side = stream.fork()?;
    affine(&side, &kernel, &mut values)?;
    stream.join(&side)?;
    assert!(start.elapsed_ms(&stream.record_event(timed)?)? >= 0.0);
    assert_eq!(stream.clone_dtoh(&values)?, line(2.0, 1.0));

    stream.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_GLOBAL)?;
    affine(&stream, &kernel, &mut values)?;
    let flags = CUgraphInstantiate_flags::CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH;
    let graph = stream.end_capture(flags)?.ok_or("no graph")?;
    graph.upload().and(graph.launch()).and(graph.launch())?;
    // SAFETY: it is filled before it is read.
    let mut pinned = unsafe { context.alloc_pinned::<f32>(COUNT) }?;
    stream.memcpy_dtoh(&values, &mut pinned)?;
    stream.synchronize()?;
    assert_eq!(pinned.as_slice()?, line(8.0, 7.0));

    // SAFETY: it is filled before it is read.
    let mut managed = unsafe { context.alloc_unified::<f32>(COUNT, true) }?;
    managed.as_mut_slice()?.copy_from_slice(&line(3.0, 0.0));
    managed.prefetch()?;
    let (scale, count) = (3.0_f32, COUNT as i32);
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&mut managed).arg(&scale).arg(&count);
    // SAFETY: these are the kernel's parameters.
    unsafe {
        launch.launch_cooperative(LaunchConfig { grid_dim: (1, 1, 1), block_dim: (64, 1, 1), shared_mem_bytes: 0 })
    }?;
    stream.synchronize()?;
    assert_eq!(managed.as_slice()?[63..65], [568.0, 192.0]);

    let peer = CudaContext::new_non_primary(1, 0)?.new_stream()?;
    assert_eq!(peer.clone_dtoh(&peer.clone_dtod(&values)?)?, line(8.0, 7.0));
    context.check_err()?;
    println!("ok");
    Ok(())
}
