//! TRACE3: an alpha shape that shrinks until it is pure.

use super::clusters::radius;
use super::{Claim, Space};
use crate::error::Result;
use crate::geometry::{Mesh, Point};

const LEAST_POINTS: usize = 5;
const STEPS: u32 = 100;
/// Pieces below this share of the shape are dropped.
const SMALL_PIECE: f64 = 0.05;
/// A shape below this share of the hull is no footprint.
const SMALL_SHAPE: f64 = 0.01;

/// The largest shape around `points` in which enough instances are `hits`.
pub(super) fn outline(space: &Space, hits: Vec<u32>, points: &[Point]) -> Result<Claim> {
    let mut mesh = Mesh::new(if points.len() < LEAST_POINTS { &[] } else { points })?;
    let (mut radii, mut to_cover) = (vec![0.0; mesh.face_count()], vec![f64::MAX; points.len()]);
    for face in mesh.faces() {
        radii[face.index()] = radius(face);
        for corner in face.vertices().map(|corner| corner.index()) {
            to_cover[corner] = to_cover[corner].min(radii[face.index()]);
        }
    }
    let smallest = to_cover.iter().copied().fold(f64::MAX, f64::min);
    let covering = to_cover.iter().copied().fold(0.0, f64::max);
    let located: Vec<_> = space.spots.points.iter().map(|&point| mesh.locate(point)).collect();
    for step in 0..=STEPS {
        let alpha = covering - (covering - smallest) / f64::from(STEPS) * f64::from(step);
        mesh.fill(|face| radii[face.index()] <= alpha);
        mesh.drop_pieces_below(SMALL_PIECE * mesh.area());
        if mesh.area() <= SMALL_SHAPE * space.hull_area {
            break;
        }
        let holds: Vec<bool> = located.iter().map(|faces| mesh.holds(faces)).collect();
        if space.tally(&hits, |spot| holds[spot]).1 >= space.purity {
            return Ok(Claim { hits, region: mesh.region(), holds });
        }
    }
    Ok(Claim { holds: vec![false; hits.len()], hits, region: Default::default() })
}
