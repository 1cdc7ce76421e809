//! The paper's footprint: DBSCAN (Ester, Kriegel, Sander and Xu), alpha shapes, then purity.
//!
//! 1. The spots with hits are clustered. The *reach* is the radius of a circle that would hold the
//!    wanted number of neighbours if the spots were spread evenly over their box.
//! 2. A Delaunay triangle is filled if its corners are of one cluster, and the circle through them
//!    has a radius of at most *alpha*. Holes are filled too.
//! 3. The outline is divided into triangles anew. One stays if its *surplus*, its hits less `purity`
//!    times its instances, is not negative. So what stays is pure, up to instances on shared edges.

use std::collections::HashMap;
use std::f64::consts::PI;

use itertools::Itertools;
use ndarray::ArrayView2;
use petgraph::unionfind::UnionFind;

use super::{Claim, Space};
use crate::error::Result;
use crate::geometry::{Face, Mesh, Point, Tree, squared};
use crate::matrix::{ranges, sorted_by};

/// A piece below this share of the hull is a sliver.
const SLIVER: f64 = 1e-4;

/// The footprint of `hits`, which keeps clear of the spots that it has `lost`.
pub(super) fn outline(space: &Space, hits: Vec<u32>, lost: &[bool]) -> Result<Claim> {
    let kept: Vec<u32> =
        hits.iter().zip(lost).map(|(&hits, &lost)| if lost { 0 } else { hits }).collect();
    let points = space.points_with(&kept);
    let clusters = dbscan(&points, kept.iter().sum())?;
    let (points, clusters): (Vec<Point>, Vec<usize>) = points
        .into_iter()
        .zip(clusters)
        .filter_map(|(point, cluster)| Some((point, cluster?)))
        .unzip();
    let mut shapes = Mesh::new(&points)?;
    match space.alpha {
        Some(alpha) => fill_alpha_shapes(&mut shapes, &clusters, |_| alpha),
        None => {
            let alphas = tightest_alphas(&shapes, &clusters);
            fill_alpha_shapes(&mut shapes, &clusters, |cluster| alphas[&cluster]);
        }
    }
    shapes.fill_holes();

    // Between the outline's corners alone, triangles are large enough to have a purity.
    let mut mesh = Mesh::of(&shapes.region())?;
    let located: Vec<_> = space.spots.points.iter().map(|&point| mesh.locate(point)).collect();
    let mut surplus = vec![0.0; mesh.face_count()];
    for (spot, faces) in located.iter().enumerate() {
        let own = f64::from(hits[spot]) - space.purity * f64::from(space.sizes[spot]);
        faces
            .iter()
            .for_each(|&face| surplus[face] += if lost[spot] { f64::NEG_INFINITY } else { own });
    }
    mesh.retain(|face| surplus[face] > -1e-9);
    mesh.drop_pieces_below(SLIVER * space.hull_area);
    let holds = located.iter().map(|faces| mesh.holds(faces)).collect();
    Ok(Claim { hits, region: mesh.region(), holds })
}

/// The cluster of each point, or `None` for noise.
///
/// As in the toolkits, a cluster also grows through points that are not core points. So it is a
/// component of the graph of near pairs that has a core point, and the Delaunay edges alone give
/// those components.
fn dbscan(points: &[Point], instances: u32) -> Result<Vec<Option<usize>>> {
    if points.is_empty() {
        return Ok(Vec::new());
    }
    let neighbours = instances.div_ceil(20).clamp(3, 50) as usize;
    let [low, high] = ranges(ArrayView2::from(points));
    let squared_reach = neighbours as f64 * (high - low).product() / (points.len() as f64 * PI);
    let mut components = UnionFind::new(points.len());
    for ([a, b], _) in Mesh::new(points)?.edges().filter(|edge| edge.1 <= squared_reach) {
        components.union(a, b);
    }
    let components = components.into_labeling();

    let tree = Tree::new(points);
    let mut has_core = vec![false; points.len()];
    for (point, &component) in points.iter().zip(&components) {
        if !has_core[component] {
            // The nearest is the point itself.
            let nearest = tree.nearest(*point, neighbours + 1, squared);
            has_core[component] =
                nearest.get(neighbours).is_some_and(|last| last.0 <= squared_reach);
        }
    }
    Ok(components.into_iter().map(|component| has_core[component].then_some(component)).collect())
}

/// One triangulation serves all clusters, so their shapes never overlap.
fn fill_alpha_shapes(mesh: &mut Mesh, clusters: &[usize], alpha: impl Fn(usize) -> f64) {
    mesh.fill(|face| {
        cluster_of(face, clusters).is_some_and(|cluster| radius(face) <= alpha(cluster))
    });
}

fn cluster_of(face: Face<'_>, clusters: &[usize]) -> Option<usize> {
    face.vertices().into_iter().map(|corner| clusters[corner.index()]).all_equal_value().ok()
}

/// For each cluster, the smallest radius at which its triangles cover its points and are one piece.
fn tightest_alphas(mesh: &Mesh, clusters: &[usize]) -> HashMap<usize, f64> {
    let within =
        mesh.faces().filter_map(|face| Some((cluster_of(face, clusters)?, (radius(face), face))));
    let mut pieces = UnionFind::new(mesh.face_count());
    let (mut is_added, mut is_covered) =
        (vec![false; mesh.face_count()], vec![false; clusters.len()]);
    let mut alphas = HashMap::new();
    for (cluster, faces) in within.into_group_map() {
        let (mut covered, mut count, mut stages) = (0, 0, Vec::new());
        for at in sorted_by(0..faces.len(), |at| faces[at].0) {
            let (radius, face) = faces[at];
            is_added[face.index()] = true;
            count += 1;
            for edge in face.adjacent_edges() {
                let beyond = edge.rev().face().index();
                count -= usize::from(is_added[beyond] && pieces.union(face.index(), beyond));
                covered +=
                    usize::from(!std::mem::replace(&mut is_covered[edge.from().index()], true));
            }
            stages.push((radius, covered, count));
        }
        // Another cluster may stand in the way, so the goal is what all triangles reach.
        let first = stages.iter().find(|&&(_, points, parts)| points == covered && parts <= count);
        alphas.extend(first.map(|&(radius, ..)| (cluster, radius)));
    }
    alphas
}

/// The radius of the circle through a triangle's corners.
pub(super) fn radius(face: Face<'_>) -> f64 {
    // `min` turns the NaN of a nearly flat triangle into a number.
    face.circumcircle().1.sqrt().min(f64::MAX)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use sbst_traits::Seed;

    use super::*;
    use crate::geometry::squared_distance;

    #[test]
    fn clusters_are_those_of_a_search_through_all_pairs() {
        for seed in (0..20).map(Seed::new) {
            let mut rng = seed.rng();
            let points: Vec<Point> = (0..150)
                .map(|at| {
                    [0, 1]
                        .map(|axis| 2.0 * f64::from((at >> axis) % 2) + rng.random::<f64>().powi(5))
                })
                .collect();
            let found = dbscan(&points, 150).unwrap();

            let [low, high] = ranges(ArrayView2::from(&points[..]));
            let squared_reach = 8.0 * (high - low).product() / (150.0 * PI);
            let near = |a: usize| {
                (0..150)
                    .filter(|&b| squared_distance(points[a], points[b]) <= squared_reach)
                    .collect_vec()
            };
            let mut expected = vec![None; 150];
            for core in (0..150).filter(|&point| near(point).len() > 8) {
                let mut waiting = vec![core];
                while let Some(point) = waiting.pop() {
                    if expected[point].is_none() {
                        expected[point] = Some(core);
                        waiting.extend(near(point));
                    }
                }
            }
            assert!(expected.iter().unique().count() > 2);
            for (a, b) in (0..150).tuple_combinations() {
                assert_eq!(found[a].is_some(), expected[a].is_some());
                assert_eq!(found[a] == found[b], expected[a] == expected[b]);
            }
        }
    }
}
