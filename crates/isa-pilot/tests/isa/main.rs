//! Tests of `isa-pilot`, in one program.

mod awkward;
mod copies;
mod files;
mod geometry;
mod made_up;
mod published;
mod selecting;
mod stages;
