//! A triangulation, some of whose triangles are filled. Its predicates are exact, so a corner of a
//! region always lies in it.

use petgraph::unionfind::UnionFind;
use spade::handles::{DirectedEdgeHandle, FaceHandle, InnerTag};
use spade::{CdtEdge, HierarchyHintGenerator, Point2, PositionInTriangulation, Triangulation};

use super::{Point, Region, Spots};
use crate::error::{Error, Result};

type Vertex = Point2<f64>;
type Triangles =
    spade::ConstrainedDelaunayTriangulation<Vertex, (), (), (), HierarchyHintGenerator<f64>>;
type Edge<'a> = DirectedEdgeHandle<'a, Vertex, (), CdtEdge<()>, ()>;
pub(crate) type Face<'a> = FaceHandle<'a, InnerTag, Vertex, (), CdtEdge<()>, ()>;

/// The number of the face that lies around all triangles.
const OUTSIDE: usize = 0;

pub(crate) struct Mesh {
    triangles: Triangles,
    /// By face.
    filled: Vec<bool>,
}

impl Mesh {
    /// The Delaunay triangulation, with nothing filled. Distinct points keep their numbers.
    pub fn new(points: &[Point]) -> Result<Self> {
        Self::with_edges(points, Vec::new())
    }

    /// The region, in triangles between its corners.
    pub fn of(region: &Region) -> Result<Self> {
        let corners = Spots::new(&Vec::from_iter(region.edges().flat_map(<[Point; 2]>::from)));
        let edges = corners.of_each.as_chunks().0.iter().copied().filter(|[a, b]| a != b);
        let mut mesh = Self::with_edges(&corners.points, edges.collect())?;
        // Each step across the outline leads in or out.
        let mut is_seen = vec![false; mesh.filled.len()];
        is_seen[OUTSIDE] = true;
        let mut waiting: Vec<Edge<'_>> = mesh.triangles.convex_hull().collect();
        while let Some(edge) = waiting.pop() {
            let (from, to) = (edge.face().index(), edge.rev().face().index());
            if !std::mem::replace(&mut is_seen[to], true) {
                mesh.filled[to] = mesh.filled[from] != edge.is_constraint_edge();
                waiting.extend([edge.rev().next(), edge.rev().prev()]);
            }
        }
        Ok(mesh)
    }

    fn with_edges(points: &[Point], edges: Vec<[usize; 2]>) -> Result<Self> {
        let vertices = points.iter().map(|&point| spade::mitigate_underflow(point.into()));
        let triangles = Triangles::try_bulk_load_cdt(vertices.collect(), edges, |_| ())
            .map_err(|error| Error::data(format!("a coordinate is out of range: {error}")))?;
        Ok(Self { filled: vec![false; triangles.num_all_faces()], triangles })
    }

    pub fn faces(&self) -> impl Iterator<Item = Face<'_>> {
        self.triangles.inner_faces()
    }

    /// One more than the highest number of a face.
    pub fn face_count(&self) -> usize {
        self.filled.len()
    }

    /// The ends of each edge, and its squared length.
    pub fn edges(&self) -> impl Iterator<Item = ([usize; 2], f64)> {
        let edges = self.triangles.undirected_edges();
        edges.map(|edge| (edge.vertices().map(|end| end.index()), edge.length_2()))
    }

    /// Fills the triangles that `is_in`, and empties the others.
    pub fn fill(&mut self, is_in: impl Fn(Face<'_>) -> bool) {
        self.triangles.inner_faces().for_each(|face| self.filled[face.index()] = is_in(face));
    }

    /// Empties the triangles whose number is not to be kept.
    pub fn retain(&mut self, keeps: impl Fn(usize) -> bool) {
        self.filled.iter_mut().enumerate().for_each(|(face, filled)| *filled &= keeps(face));
    }

    /// Fills what is enclosed by filled triangles.
    pub fn fill_holes(&mut self) {
        let parts = self.parts();
        self.fill(|face| !parts.equiv(face.index(), OUTSIDE));
    }

    /// Empties the pieces whose area is less than `least`.
    pub fn drop_pieces_below(&mut self, least: f64) {
        let (parts, mut areas) = (self.parts(), vec![0.0; self.filled.len()]);
        self.faces().for_each(|face| areas[parts.find(face.index())] += face.area());
        self.retain(|face| areas[parts.find(face)] >= least);
    }

    /// Faces that share an edge and are both filled or both empty belong to one part.
    fn parts(&self) -> UnionFind<usize> {
        let mut parts = UnionFind::new(self.filled.len());
        for edge in self.triangles.undirected_edges().map(|edge| edge.as_directed()) {
            if self.is_filled(edge) == self.is_filled(edge.rev()) {
                parts.union(edge.face().index(), edge.rev().face().index());
            }
        }
        parts
    }

    pub fn area(&self) -> f64 {
        self.faces().filter(|face| self.filled[face.index()]).map(|face| face.area()).sum()
    }

    /// The faces that `point` lies in or touches.
    pub fn locate(&self, point: Point) -> Vec<usize> {
        let is_in_range = point.iter().all(|value| value.abs() <= spade::MAX_ALLOWED_VALUE);
        if !is_in_range || self.triangles.all_vertices_on_line() {
            return Vec::new();
        }
        match self.triangles.locate(spade::mitigate_underflow(point.into())) {
            PositionInTriangulation::OnFace(face) => vec![face.index()],
            PositionInTriangulation::OnEdge(edge) => {
                let edge = self.triangles.directed_edge(edge);
                vec![edge.face().index(), edge.rev().face().index()]
            }
            PositionInTriangulation::OnVertex(vertex) => {
                self.triangles.vertex(vertex).out_edges().map(|edge| edge.face().index()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether a located point is in the region.
    pub fn holds(&self, faces: &[usize]) -> bool {
        faces.iter().any(|&face| self.filled[face])
    }

    /// The outline of the filled triangles.
    pub fn region(&self) -> Region {
        let is_outline = |edge: Edge<'_>| self.is_filled(edge) && !self.is_filled(edge.rev());
        let mut is_used = vec![false; self.triangles.num_directed_edges()];
        let mut rings = Vec::new();
        for mut edge in self.triangles.directed_edges().filter(|&edge| is_outline(edge)) {
            let mut ring = Vec::new();
            while !std::mem::replace(&mut is_used[edge.index()], true) {
                ring.push(edge.from().position().into());
                edge = edge.next();
                while !is_outline(edge) {
                    edge = edge.rev().next();
                }
            }
            rings.push(ring);
        }
        Region::new(rings)
    }

    /// Whether the face on the left of `edge` is filled.
    fn is_filled(&self, edge: Edge<'_>) -> bool {
        self.filled[edge.face().index()]
    }
}
