//! Runs PTX on both engines. One binary, so that it is linked once.

mod device;
mod differential;
mod faults;
mod generator;
mod instructions;
mod loading;
mod progress;
mod scheduling;
mod solo;
mod warps;
