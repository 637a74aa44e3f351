//! Runs PTX on both engines. One binary, so that it is linked once.

mod asynchronous;
mod calls;
mod checks;
mod device;
mod differential;
mod faults;
mod generator;
mod instructions;
mod loading;
mod matrices;
mod portable;
mod progress;
mod scheduling;
mod solo;
mod suspension;
mod textures;
mod tiers;
mod tools;
mod vectors;
mod warps;
